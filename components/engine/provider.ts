import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { dynamic } from "@pulumi/pulumi";

/** What the engine sends in place of a value that a preview cannot know. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/**
 * The life of one kind of `DynamicResource`. All resources of a run share one process, so a module's variables can
 * hold connections and locks. Its state is its inputs plus what `create` returned.
 */
export interface Lifecycle<Inputs, Outputs = object> {
    /** Inputs whose change makes it a new resource. The old one is deleted first. */
    replaceOn?: (keyof Inputs & string)[];
    /** Inputs whose change is no diff. `create` and `update` get their new values; nothing gets their old ones. */
    untracked?: (keyof Inputs & string)[];
    /** Reasons why the step from `olds` to `news` cannot be taken. Runs in previews, so `news` may hold `UNKNOWN`. */
    refusals?(olds: Inputs, news: Inputs): string[];
    /** The same for a resource that does not exist yet. */
    refusalsOfNew?(news: Inputs): string[];
    create(inputs: Inputs): Promise<Outputs | void>;
    update?(olds: Inputs & Outputs, news: Inputs): Promise<Partial<Outputs> | void>;
    /** The parts of the state that a refresh found to differ, or "gone". */
    read?(state: Inputs & Outputs): Promise<Partial<Inputs & Outputs> | "gone">;
    delete?(state: Inputs & Outputs): Promise<void>;
}

/** The keys, of those given, whose values differ. */
export function changed<T>(olds: T, news: T, keys: readonly (keyof T & string)[]): (keyof T & string)[] {
    return keys.filter((key) => !isDeepStrictEqual(olds[key], news[key]));
}

type Properties = Record<string, unknown>;

export function defineProvider<Inputs extends object, Outputs extends object = object>(
    lifecycle: Lifecycle<Inputs, Outputs>,
): dynamic.ResourceProvider {
    // `diff` sees only the state, which must say which keys are not inputs for a removed input to be noticed.
    type State = Inputs & Outputs & { outputKeys?: string[] };
    const without = (keys: string[], properties: object): Properties =>
        Object.fromEntries(Object.entries(properties).filter(([key]) => !keys.includes(key)));
    const tracked = (inputs: object): Properties => without(lifecycle.untracked ?? [], inputs);
    const inputsOf = ({ outputKeys = [], ...rest }: State): Properties => tracked(without(outputKeys, rest));
    const outputsOf = (state: State): Properties =>
        Object.fromEntries((state.outputKeys ?? []).map((key) => [key, (state as Properties)[key]]));
    const stateOf = (inputs: Inputs, outputs: object): Properties => ({
        ...tracked(inputs),
        ...outputs,
        outputKeys: Object.keys(outputs),
    });

    return {
        async check(olds: Inputs, news: Inputs) {
            const exists = Object.keys(olds).length > 0;
            const reasons = (exists ? lifecycle.refusals?.(olds, news) : lifecycle.refusalsOfNew?.(news)) ?? [];
            return { inputs: news, failures: reasons.map((reason) => ({ property: "", reason })) };
        },
        async diff(_id, olds: State, news: State) {
            const replaces = changed<Inputs>(olds, news, lifecycle.replaceOn ?? []);
            return { changes: !isDeepStrictEqual(inputsOf(olds), tracked(news)), replaces, deleteBeforeReplace: true };
        },
        async create(inputs: Inputs) {
            return { id: randomUUID(), outs: stateOf(inputs, (await lifecycle.create(inputs)) ?? {}) };
        },
        async update(_id, olds: State, news: Inputs) {
            return { outs: stateOf(news, { ...outputsOf(olds), ...(await lifecycle.update?.(olds, news)) }) };
        },
        async read(id, state: State) {
            const found = await lifecycle.read?.(state).catch(withoutStack);
            if (found === "gone") return { id: "" };
            const props = { ...state, ...found };
            return { id, props, ...(!isDeepStrictEqual(props, state) && { inputs: inputsOf(props) }) };
        },
        async delete(_id, state: State) {
            await lifecycle.delete?.(state).catch(withoutStack);
        },
    };
}

/** Pulumi prints the stack of a failed read or delete, which buries the message. */
function withoutStack(error: Error): never {
    throw Object.assign(error, { stack: "" });
}
