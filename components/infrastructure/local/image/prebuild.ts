// Builds the host image ahead of its first use, and prints its folder.
import { ensureImage } from "./cache";

ensureImage().then(
    ({ folder }) => console.log(folder),
    (error: Error) => {
        console.error(error.message);
        process.exitCode = 1;
    },
);
