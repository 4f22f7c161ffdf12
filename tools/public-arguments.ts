import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { type Documentation, documentationOf } from "./documentation";

const ROOT = join(__dirname, "..");

/** What only the library passes. */
const INTERNAL = ["ControlPlane", "Machine.node"];

/** Packages that declare none of our arguments. Reading their types would take most of the time. */
const UNNEEDED = /\/node_modules\/(?!zod\/|typescript\/|@pulumi\/pulumi\/)/;

export interface PublicArgument extends Documentation {
    /** Such as `Cluster.pools.*.count`. */
    path: string;
    optional: boolean;
    type: ts.Type;
    declaration: ts.Declaration;
    /** Its doc comment, as written. */
    comment?: string;
}

/** Every argument of every resource that the package exports, as the sources or the built types declare it. */
export function publicArguments(from: "sources" | "types"): PublicArgument[] {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const files = Object.values<{ types?: string }>(exports)
        .flatMap(({ types }) => types ?? [])
        .map((file) => join(ROOT, from === "types" ? file : file.replace("dist/", "").replace(".d.ts", ".ts")));
    const options = { strict: true, module: ts.ModuleKind.Node16, target: ts.ScriptTarget.ES2023, types: [] };
    const fileExists = (file: string): boolean => !UNNEEDED.test(file) && ts.sys.fileExists(file);
    const program = ts.createProgram(files, options, { ...ts.createCompilerHost(options), fileExists });
    const checker = program.getTypeChecker();

    /** Such a value is handed over whole: a cluster, an infrastructure, an output. */
    const hasMethods = (type: ts.Type): boolean =>
        type.getProperties().some((property) => checker.getTypeOfSymbol(property).getCallSignatures().length > 0);

    function* walk(type: ts.Type, path: string, above: ts.Type[]): Iterable<PublicArgument> {
        if (above.includes(type) || INTERNAL.includes(path)) return;
        const inside = [...above, type];
        if (type.isUnion()) {
            for (const member of type.types) yield* walk(member, path, inside);
            return;
        }
        const item = type.getNumberIndexType() ?? type.getStringIndexType();
        if (item && type.flags & ts.TypeFlags.Object) yield* walk(item, `${path}.*`, inside);
        if (hasMethods(type)) return;

        for (const property of type.getProperties()) {
            const [declaration] = property.declarations ?? [];
            const name = `${path}.${property.name}`;
            if (!declaration || INTERNAL.includes(name)) continue;
            if (program.isSourceFileFromExternalLibrary(declaration.getSourceFile())) continue;
            const comment = ts.getJSDocCommentsAndTags(declaration).find(ts.isJSDoc)?.getText();
            const optional = Boolean(property.flags & ts.SymbolFlags.Optional);
            const own = checker.getTypeOfSymbol(property);
            yield { path: name, optional, type: own, declaration, comment, ...documentationOf(property, checker) };
            yield* walk(own, name, inside);
        }
    }

    return files
        .flatMap((file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!))
        .flatMap((exported) => {
            const [constructor] = checker.getTypeOfSymbol(exported).getConstructSignatures();
            const args = constructor?.getReturnType().getProperty("urn") && constructor.parameters[1];
            return args ? [...walk(checker.getTypeOfSymbol(args), exported.name, [])] : [];
        });
}
