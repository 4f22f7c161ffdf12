import { defineProvider } from "../../engine/provider";

/**
 * Does nothing but depend on the parts of a protected cluster. Without a preview, the engine goes on deleting after it
 * has met a protected resource, and spares only what that one depends on. To protect the nodes would bar a scale-in.
 */
export const provider = defineProvider<object>({ async create() {} });
