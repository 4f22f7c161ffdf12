import ts from "typescript";

export interface Documentation {
    meaning?: string;
    /** The text of its `@default`. */
    fallback?: string;
}

/** What an argument's doc comment says, each part on one line. */
export function documentationOf(symbol: ts.Symbol, checker: ts.TypeChecker): Documentation {
    const line = (parts?: ts.SymbolDisplayPart[]): string => ts.displayPartsToString(parts).replace(/\s+/g, " ");
    const fallback = symbol.getJsDocTags(checker).find((tag) => tag.name === "default");
    return { meaning: line(symbol.getDocumentationComment(checker)), fallback: fallback && line(fallback.text) };
}
