export * from "./schemas/inspection.ts";
export * from "./schemas/messages.ts";
export * from "./schemas/operations.ts";
export * from "./schemas/registry.ts";
export * from "./schemas/speaking.ts";
export * from "./schemas/turns.ts";
export * from "./schemas/waking.ts";
export * from "./schemas/windows.ts";
