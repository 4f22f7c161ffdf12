/** A subcommand of `pulumi-kubeadm`. Its module exports one as `command`. */
export interface Command {
    /** What `--help` prints. */
    usage: string;
    /** Resolves to the exit code. What it throws is printed without a stack trace, and exits with 2. */
    run(args: string[]): Promise<number>;
}

/** Printed with the command's usage, as the errors of `util.parseArgs` are. */
export class UsageError extends Error {}
