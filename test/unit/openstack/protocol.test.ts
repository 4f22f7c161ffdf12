import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grpcServer } from "../../../components/infrastructure/openstack/scaler/grpc";
import { CLOUD_PROVIDER } from "../../../components/infrastructure/openstack/scaler/protocol";
import type { Scaler } from "../../../components/infrastructure/openstack/scaler/scaler";
import { handlersOf } from "../../../components/infrastructure/openstack/scaler/service";
import { ScalerClient } from "../../support/openstack/scaler-client";
import { FakeCloud, poolSettings, quietly } from "./fake-cloud";

/** Protobuf's encoding of a field, written out so that the numbers here are checked against the scaler's own. */
function field(number: number, ...parts: [number] | (string | Buffer)[]) {
    if (typeof parts[0] === "number") return Buffer.from([number << 3, parts[0]]);
    const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const length = content.length < 128 ? [content.length] : [content.length | 128, content.length >> 7];
    return Buffer.concat([Buffer.from([(number << 3) | 2, ...length]), content]);
}

describe("The scaler's protocol", () => {
    let cloud: FakeCloud, scaler: Scaler, client: ScalerClient, server, folder: string;
    const call = (method: string, ...fields: Buffer[]) => client.callWithBytes(method, Buffer.concat(fields));
    const batch = field(1, field(1, "batch"), field(2, 1), field(3, 6));

    beforeEach(
        quietly(async () => {
            const marks = { labels: { work: "batch" }, taints: ["batch=true:NoSchedule"] };
            cloud = new FakeCloud([poolSettings({ min: 1, ...marks })]);
            scaler = await cloud.start();
            folder = mkdtempSync(join(tmpdir(), "scaler-"));
            server = grpcServer(
                CLOUD_PROVIDER,
                handlersOf(scaler, () => {}),
            );
            await once(server.listen(join(folder, "socket")), "listening");
            client = new ScalerClient(join(folder, "socket"));
        }),
    );

    afterEach(() => {
        client.close();
        server.close();
        rmSync(folder, { recursive: true });
    });

    it("names the groups, and the group of a node if it has one", async () => {
        const groupOf = (id: string) => call("NodeGroupForNode", field(1, field(1, id), field(2, "a-name")));
        assert.deepEqual(await call("NodeGroups"), batch);
        assert.deepEqual(await groupOf(`openstack:///${cloud.servers[0].id}`), batch);
        assert.equal((await groupOf("openstack:///another")).length, 0);
    });

    it(
        "grows, reports a refusal, and shrinks",
        quietly(async () => {
            await call("NodeGroupIncreaseSize", field(1, 3), field(2, "batch"));
            await client.call("NodeGroupDecreaseTargetSize", { id: "batch", delta: -2 });
            assert.deepEqual(await call("NodeGroupTargetSize", field(1, "batch")), field(1, 2));

            cloud.intercept = (made) => (made === "POST /ports" ? [409, "OverQuota"] : undefined);
            await scaler.round();
            const [server, order] = scaler.pools[0].instances;
            const error = field(
                2,
                field(1, "QuotaExceeded"),
                field(2, order.status.errorInfo.errorMessage),
                field(3, 1),
            );
            assert.deepEqual(
                await call("NodeGroupNodes", field(1, "batch")),
                Buffer.concat([
                    field(1, field(1, server.id), field(2, field(1, 1))),
                    field(1, field(1, order.id), field(2, field(1, 2), error)),
                ]),
            );
            await call(
                "NodeGroupDeleteNodes",
                ...[server, order].map(({ id }) => field(1, field(1, id))),
                field(2, "batch"),
            );
            assert.deepEqual([scaler.pools[0].size, cloud.servers], [0, []]);
        }),
    );

    it("gives the same template in the field of old autoscalers and in that of new ones", async () => {
        const reply = await call("NodeGroupTemplateNodeInfo", field(1, "batch"));
        const node = reply.subarray(3, reply.length / 2);
        assert.deepEqual(reply, Buffer.concat([field(1, node), field(2, node)]));
        for (const part of [
            field(11, field(1, "work"), field(2, "batch")),
            field(2, field(5, field(1, "batch"), field(2, "true"), field(3, "NoSchedule"))),
            field(1, field(1, "cpu"), field(2, field(1, "2"))),
            field(2, field(1, "memory"), field(2, field(1, "920Mi"))),
            field(4, field(1, "Ready"), field(2, "True")),
        ]) {
            assert.ok(node.includes(part), part.toString());
        }
    });

    it("says what it does not serve, and why a call fails", async () => {
        for (const method of ["NodeGroupGetOptions", "PricingNodePrice"])
            await assert.rejects(call(method), { code: 12 });
        await assert.rejects(call("NodeGroupNodes", field(1, "wëb")), { code: 2, details: "There is no pool wëb" });
        scaler.pools[0].model = undefined;
        await assert.rejects(call("NodeGroupTemplateNodeInfo", field(1, "batch")), { code: 12 });
    });
});
