// Runs index.ts compiled, which starts a second or two sooner than through ts-node.
require("./tools/compile");
module.exports = require("./dist/index");
