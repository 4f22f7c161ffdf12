import assert from "node:assert/strict";
import fc from "fast-check";
import { waitFor } from "../../../components/engine/wait";
import { findHost, listHosts } from "../../../components/infrastructure/local/hosts";
import { etcdMembers } from "../../support/hosts";
import { interruptUp } from "../../support/interrupt";
import { Project } from "../../support/project";
import { QUICK } from "../../support/property";

/** Each stage is cut short at each of its points in turn, and is then left to finish. */
const STAGES = [
    {
        name: "creation",
        version: "1.33.4",
        controlPlanes: 1,
        workers: 1,
        points: [
            /LocalHost .* creating/,
            /Setup .* creating/,
            /Bootstrap .* creating/,
            /Member test-general-1 creating/,
        ],
    },
    {
        name: "growth",
        version: "1.33.4",
        controlPlanes: 3,
        workers: 2,
        points: [/Member test-control-plane-2 creating/, /Member test-control-plane-3 creating/],
    },
    {
        name: "shrinking",
        version: "1.33.4",
        controlPlanes: 1,
        workers: 1,
        points: [/Quorum test updating/, /Member test-general-2 deleting/],
    },
    {
        name: "upgrade",
        version: "1.34.3",
        controlPlanes: 1,
        workers: 1,
        points: [/Setup .* updating/, /Member test-control-plane-1 updating/, /Member test-general-1 updating/],
    },
];

describe("a run that is interrupted or killed", function () {
    this.timeout(1_800_000);
    const delays = fc.sample(fc.nat(1500), QUICK);
    let cuts = 0;
    let project: Project;
    before(async () => (project = await Project.create()));
    after(() => project.dispose());

    for (const { name, version, controlPlanes, workers, points } of STAGES) {
        it(`is finished by the next, at ${points.length} points of its ${name}`, async () => {
            project.writeStack({
                kubernetesVersion: version,
                infrastructure: { local: {} },
                controlPlane: { count: controlPlanes },
                pools: { general: { count: workers } },
            });
            for (const point of points) {
                // Ctrl-C lets a step finish, so most cuts are kills. Only a late cut can overtake the next point.
                const turn = ++cuts % 4;
                await interruptUp(
                    project,
                    turn === 2 ? "interrupt" : "kill",
                    point,
                    [1, 2].includes(turn) ? 0 : delays[cuts],
                );
            }
            await project.up();

            const kubectl = await project.kubectl();
            const nodes = (await kubectl.get("nodes")).items;
            assert.deepEqual(
                nodes.map(({ spec, status }) => [status.nodeInfo.kubeletVersion.slice(1, 7), spec.unschedulable]),
                Array(controlPlanes + workers).fill([version, undefined]),
            );
            await waitFor("Ready nodes", 60, async () =>
                assert.equal((await kubectl.readyNodes()).length, nodes.length),
            );
            assert.equal((await etcdMembers("control-plane-1")).length, controlPlanes);
            assert.equal((await listHosts((await findHost("general-1")).network)).length, nodes.length);
            assert.deepEqual(await project.preview(), []);
        });
    }
});
