import { NODE_IMAGE } from "../../components/addons/program";
import { Layer } from "../../components/infrastructure/local/image/layer";
import type { Project } from "./project";

/** An archive with the Node.js that runs the tests, under the name of the image that bundled programs run on. */
export async function nodeImage(project: Project) {
    const layer = new Layer(project.path("node-image"), "/");
    await layer.addPrograms(process.execPath);
    await layer.add("usr/local/bin/node", process.execPath);
    return layer.pack([NODE_IMAGE]);
}
