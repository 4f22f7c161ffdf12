/**
 * Pulumi stores with each resource the stack trace of its creation. For a node's resources that is a quarter of their
 * state, is slow to capture, and points only into this library.
 */
export function withoutStackTraces<T>(create: () => T): T {
    const original = Error.prepareStackTrace;
    Error.prepareStackTrace = (error) => String(error);
    try {
        return create();
    } finally {
        Error.prepareStackTrace = original;
    }
}
