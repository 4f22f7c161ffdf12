import { z } from "zod";

/** Something that can be switched off with `false`, on with `true`, or on with settings. Off parses as `false`. */
export function switchable<S extends z.ZodObject>(settings: S): z.ZodType<z.output<S> | false, z.input<S> | boolean> {
    const toggle = z.boolean().transform((on) => on && settings.parse({}));
    return z.union([toggle, settings], { error: "must be true, false or a map of settings" });
}
