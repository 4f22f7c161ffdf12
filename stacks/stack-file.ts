import { tryParse } from "../components/schema/parse";
import { formatPath, InvalidArgumentsError, type Problem } from "../components/schema/problems";
import { jsonSchemaOf } from "./json-schema";
import { type SecretLookup, toArguments } from "./reader/arguments";
import { loadSettings } from "./reader/files";
import { locate } from "./reader/setting";
import { type StackArgs, stackSchema } from "./schema";

export interface StackFile {
    /** They meet their type only once `refuseProblems` has returned. */
    args: StackArgs;
    /** Throws the file's own problems and the given ones in one error, each with its line, if there are any. */
    refuseProblems(others: Problem[]): void;
}

/** Reads a stack file. `{ $secret: key }` in it stands for that secret of the stack's Pulumi config. */
export function readStackFile(file: string, secrets: SecretLookup): StackFile {
    const typing: Problem[] = [];
    const settings = loadSettings(file, typing);
    const args = toArguments(settings, jsonSchemaOf(stackSchema), secrets, typing) as StackArgs;
    return {
        args,
        refuseProblems(others) {
            const problems = firstPerKey(typing, tryParse(file, stackSchema, args).problems, others);
            if (problems.length === 0) return;
            const located = problems.map(({ path, message }) => ({
                path,
                message: `${message} (${locate(settings, path)})`,
            }));
            throw new InvalidArgumentsError(file, located);
        },
    };
}

/** A later check finds the same faults again, or what follows from them, so it speaks only of further keys. */
function firstPerKey(...checks: Problem[][]): Problem[] {
    return checks.reduce((found, next) => {
        const keys = new Set(found.map(({ path }) => formatPath(path)));
        return [...found, ...next.filter(({ path }) => !keys.has(formatPath(path)))];
    });
}
