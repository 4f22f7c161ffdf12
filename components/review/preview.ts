/** The parts that we read of what `pulumi preview --json` prints, in which each secret is the text `[secret]`. */
export interface Preview {
    steps?: Step[];
    diagnostics?: { message?: string; severity?: string; urn?: string }[];
    /** Missing if the preview ended early, and also if the stack is empty. */
    changeSummary?: Record<string, number>;
}

export interface Step {
    op: string;
    urn: string;
    oldState?: State;
    newState?: State;
    /** The properties that the provider found to differ, where it says. */
    diffReasons?: string[];
    detailedDiff?: Record<string, unknown> | null;
}

export interface State {
    type: string;
    id?: string;
    custom?: boolean;
    inputs?: Record<string, unknown>;
    parent?: string;
    dependencies?: string[];
    deletedWith?: string;
    protect?: boolean;
    retainOnDelete?: boolean;
    /** Left over from a replacement that was interrupted. */
    delete?: boolean;
    additionalSecretOutputs?: string[];
}

/** The preview of a run that failed before Pulumi could print one. */
export function failedPreview(message: string): Preview {
    return { diagnostics: [{ severity: "error", message }] };
}

export function parsePreview(json: string): Preview {
    if (json.trim() === "") return failedPreview("Pulumi printed no preview. Its error output says why.");
    const preview = tryJson(json) as Preview | undefined;
    const { steps = [], diagnostics = [], changeSummary } = preview ?? {};
    const isStep = (step?: Step): boolean => typeof step?.urn === "string" && typeof step.op === "string";
    if (!Array.isArray(steps) || !Array.isArray(diagnostics) || !steps.every(isStep)) throw notAPreview();
    if (!preview || (steps.length + diagnostics.length === 0 && !changeSummary)) throw notAPreview();
    return preview;
}

/** The parser's own error would quote the text, which could be anything. */
function tryJson(json: string): unknown {
    try {
        return JSON.parse(json);
    } catch {
        return undefined;
    }
}

function notAPreview(): Error {
    return new Error("This is not the whole output of `pulumi preview --json --show-sames`.");
}

/** `urn:pulumi:STACK::PROJECT::TYPES::NAME`, where only the name may hold `::`. */
export function parseUrn(urn: string): { stack: string; type: string; name: string } {
    const [stack = "", , types = "", ...name] = urn.replace("urn:pulumi:", "").split("::");
    return { stack, type: types.slice(types.lastIndexOf("$") + 1), name: name.join("::") };
}
