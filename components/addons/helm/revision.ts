import { gunzipSync, gzipSync } from "node:zlib";
import type { Metadata } from "../../kubernetes/objects";

/** The Secret in which Helm keeps one revision of a release: as JSON, gzipped, and twice in base64. */
export interface Revision {
    metadata: Pick<Metadata, "name" | "labels">;
    data: { release: string };
}

interface Content {
    info: { status: string; description?: string };
}

export function statusOf(revision: Revision): string {
    return revision.metadata.labels?.status ?? "";
}

export function descriptionOf(revision: Revision): string {
    return contentOf(revision).info.description ?? "";
}

/** Helm searches by the label, and then goes by the content. */
export function withStatus(revision: Revision, status: string): Revision {
    const content = contentOf(revision);
    const gzipped = gzipSync(JSON.stringify({ ...content, info: { ...content.info, status } }));
    return {
        metadata: { name: revision.metadata.name, labels: { status } },
        data: { release: btoa(gzipped.toString("base64")) },
    };
}

function contentOf({ data }: Revision): Content {
    return JSON.parse(gunzipSync(Buffer.from(atob(data.release), "base64")).toString()) as Content;
}
