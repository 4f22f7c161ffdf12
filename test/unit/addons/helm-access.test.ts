import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { impersonating } from "../../../components/addons/helm/confinement";
import { certificateLoginOf } from "../../../components/addons/helm/connection";
import { isAbandoned } from "../../../components/addons/helm/recovery";
import { pullChart } from "../../../components/addons/helm/registry";
import { kubeconfig } from "../../../components/kubernetes/kubeconfig";
import { type ChartServer, startChartServer } from "../../support/chart-server";
import { hostileText, QUICK } from "../../support/property";

describe("pulling a chart from a private registry", () => {
    const archive = Buffer.from("an archive");
    const credentials = { username: "ci", password: "hunter2" };
    let server: ChartServer;
    const pull = (changes: object = {}) => {
        const { host, caCertificate } = server;
        return pullChart({
            address: `oci://${host}/charts/web`,
            version: "1.0.0+7",
            credentials,
            caCertificate,
            ...changes,
        });
    };
    beforeEach(async () => (server = await startChartServer({ "1.0.0+7": archive }, credentials)));
    afterEach(() => server.close());

    it("trades the login for a token, and follows the redirect", async () => assert.deepEqual(await pull(), archive));
    it("trusts no other authority", () => assert.rejects(pull({ caCertificate: undefined }), /self-signed/));
    it("names a missing version", () => assert.rejects(pull({ version: "2.0.0" }), /web 2.0.0: .* 404/));
    it("says that a login is wrong, without showing it", () =>
        assert.rejects(
            pull({ credentials: { username: "ci", password: "hunter3" } }),
            /^(?!.*hunter).*401.*check credentials/,
        ));
    it("refuses a damaged archive", async () => {
        for (const [path, content] of server.files) if (content === archive) server.files.set(path, "another");
        await assert.rejects(pull(), /does not match its digest/);
    });
});

describe("a provider's kubeconfig", () => {
    const access = { server: "https://api.example.org", caCertificate: "ca", certificate: "cert", key: "key" };

    it("gives recovery the context that the provider names, and no other", () => {
        const text = kubeconfig({ name: "lab", ...access });
        assert.deepEqual(certificateLoginOf({ kubeconfig: text }), access);
        assert.equal(certificateLoginOf({ kubeconfig: text, context: "other" }), undefined);
        assert.equal(certificateLoginOf({ kubeconfig: kubeconfig({ name: "lab", ...access, token: "t" }) }), undefined);
        assert.equal(certificateLoginOf({}), undefined);
    });

    it("keeps its login when it acts as a ServiceAccount", () => {
        fc.assert(
            fc.property(hostileText, (token) => {
                const confined = JSON.parse(impersonating("someone", kubeconfig({ name: "lab", ...access, token })));
                assert.deepEqual(confined.users, [{ name: "lab", user: { token, as: "someone" } }]);
            }),
            QUICK,
        );
    });

    it("is not quoted when it cannot be read", () => {
        assert.throws(() => impersonating("someone", "users: [hunter2"), /^(?!.*hunter2).*as text or as one file/);
    });
});

describe("the revisions that an install finds", () => {
    const MARK = "Managed by Pulumi as shop/prod/web.";
    const revision = (status: string, description = "Install complete") => ({
        metadata: { name: "any", labels: { status } },
        data: { release: btoa(gzipSync(JSON.stringify({ info: { status, description } })).toString("base64")) },
    });

    const areCleared = (revisions, atomic = true) => isAbandoned(revisions, { mark: MARK, atomic });

    it("are cleared if the only one is unfinished, or this resource's own", () => {
        assert.ok(areCleared([revision("pending-install")]));
        assert.ok(areCleared([revision("uninstalling")]));
        assert.ok(areCleared([revision("deployed", MARK)]));
    });

    it("are left alone if they are someone else's, or have a history", () => {
        assert.ok(!areCleared([revision("deployed")]));
        assert.ok(!areCleared([revision("deployed"), revision("pending-upgrade")]));
        assert.ok(!areCleared([revision("superseded", MARK), revision("deployed", MARK)]));
        assert.ok(!areCleared([revision("failed"), revision("failed")], false));
    });

    it("are cleared after a failure only if no rollback could then uninstall the release", () => {
        assert.ok(!areCleared([revision("failed")]));
        assert.ok(areCleared([revision("failed")], false));
    });
});
