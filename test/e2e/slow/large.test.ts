import assert from "node:assert/strict";
import { onHost } from "../../support/hosts";
import { Project } from "../../support/project";

const WORKERS = 50;

describe(`a cluster of ${WORKERS} workers`, function () {
    this.timeout(1_800_000);
    let project: Project;
    const hosts = ["control-plane-1", ...Array.from({ length: WORKERS }, (_, index) => `general-${index + 1}`)];

    function up(count: number) {
        project.writeStack({
            kubernetesVersion: "1.34.3",
            infrastructure: { local: {} },
            pools: { general: { count } },
        });
        return project.up();
    }
    const logins = () => Promise.all(hosts.map((host) => onHost(host, "journalctl -u ssh | grep -c Accepted")));

    before(async () => {
        project = await Project.create();
        await up(WORKERS);
    });
    after(() => project.dispose());

    it("gets one more without a login to any other host", async () => {
        const before = await logins();
        await up(WORKERS + 1);
        assert.deepEqual(await logins(), before);
        assert.equal((await (await project.kubectl()).readyNodes()).length, WORKERS + 2);
        assert.deepEqual(await project.preview(), []);
    });
});
