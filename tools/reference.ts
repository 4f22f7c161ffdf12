import ts from "typescript";
import { type PublicArgument, publicArguments } from "./public-arguments";

const INTRODUCTION = `# Reference

Every argument of every component. \`npm run schema\` writes this page from the doc comments.

In a path, \`*\` stands for any key of a map or item of a list. An \`Input\` may also be a Pulumi output or secret. An
argument inside an optional one is required only if that one is given. [The library](library.md#imports) says where each
component is imported from. \`ControlPlane\` is made by \`Cluster\`, from its \`controlPlane\`.`;

/** What `pulumi.Input` adds to a plain type. */
const DEFERRED = ["Promise", "OutputInstance"];

/** The union of the types, as TypeScript has it, but with `object` for what has rows of its own. */
function typeText(types: ts.Type[]): string {
    const members = types.flatMap((type) => (type.isUnion() ? type.types : [type]));
    const given = members.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
    const plain = given.filter((type) => !DEFERRED.includes(type.getSymbol()?.name ?? ""));
    const text = [...new Set(plain.map(memberText))].join(" | ").replace("false | true", "boolean");
    return plain.length < given.length ? `Input<${text}>` : text;
}

function memberText(type: ts.Type): string {
    if (type.isLiteral()) return JSON.stringify(type.value);
    if ("intrinsicName" in type) return String(type.intrinsicName);
    const [item, value] = [type.getNumberIndexType(), type.getStringIndexType()];
    if (item) return typeText([item]).includes(" | ") ? `Array<${typeText([item])}>` : `${typeText([item])}[]`;
    if (value) return `Record<string, ${typeText([value])}>`;
    const named = type.aliasSymbol?.name === "Pick" ? type.aliasTypeArguments![0]! : type;
    return named.isClassOrInterface() ? named.symbol.name : "object";
}

/** Doc comments are Markdown, but a bar would end the cell, and `<name>` outside code would vanish as HTML. */
function cell(text: string): string {
    return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`)).replaceAll("|", "\\|");
}

/** One path has several declarations where it is in several branches of a union. */
function row(path: string, declared: PublicArgument[]): string {
    const { optional, meaning = "", fallback = "optional" } = declared[0]!;
    const type = typeText(declared.map(({ type }) => type));
    return `| ${[`\`${path}\``, `\`${type}\``, optional ? fallback : "required", meaning].map(cell).join(" | ")} |`;
}

/** The page docs/reference.md. */
export function referenceText(): string {
    const components: Record<string, Record<string, PublicArgument[]>> = {};
    for (const argument of publicArguments("sources")) {
        const [component, ...path] = argument.path.split(".");
        ((components[component!] ??= {})[path.join(".")] ??= []).push(argument);
    }
    const names = Object.keys(components).sort();
    const contents = names.map((name) => `[${name}](#${name.toLowerCase()})`).join(" ·\n");
    const sections = names.map((name) =>
        [
            `## ${name}\n`,
            "| Argument | Type | Default | Meaning |",
            "| --- | --- | --- | --- |",
            ...Object.entries(components[name]!).map(([path, declared]) => row(path, declared)),
        ].join("\n"),
    );
    return `${[INTRODUCTION, contents, ...sections].join("\n\n")}\n`;
}
