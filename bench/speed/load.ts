/** Only for the hook's benchmark. */
export const sample = (url: string, body: string) => fetch(`${url}/messages`, { method: "POST", body });
