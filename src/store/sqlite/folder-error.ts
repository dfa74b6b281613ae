/** Why a folder cannot be used. Its message continues a sentence that begins with the folder. */
export class FolderError extends Error {}

export function asFolderError(error: Error & { code?: string; syscall?: string }): FolderError {
  if (error instanceof FolderError) return error;
  if (error.code === "SQLITE_BUSY" || (error.syscall === "link" && error.code === "EEXIST"))
    return new FolderError("is in use by another service");
  if (
    error.syscall ||
    /^SQLITE_(READONLY|CANTOPEN|FULL|IOERR)/.test(error.code ?? "") ||
    /unable to open/i.test(error.message)
  ) {
    return new FolderError(`cannot be written (${error.code || "it cannot be opened"})`);
  }
  return new FolderError(
    `is damaged (${error.message}) and was left as it is; restore a copy, or move it away to start empty`,
  );
}
