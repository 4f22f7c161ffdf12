import assert from "node:assert/strict";
import { quotaProblems } from "../../../components/infrastructure/openstack/survey/quota";

const claims = {
    subnet: ["lab"],
    load_balancer: ["api"],
    port: ["node"],
    security_group: ["nodes"],
    security_group_rule: ["ssh"],
};

async function shortfalls(existing: string[]) {
    const full = { limit: 9, used: 9 };
    const session = {
        token: { project: { id: "p" } },
        has: (service) => service === "neutron",
        get: async () => ({ quota: { port: full, security_group_rule: full } }),
        list: async () => existing.map((name) => ({ name })),
    };
    const problems = await quotaProblems(session, claims, []);
    return Object.fromEntries(problems.map(({ path, message }) => [path[1], parseInt(message)]));
}

describe("The OpenStack quota check", () => {
    it("counts the rules and ports that the cloud adds by itself", async () => {
        assert.deepEqual(await shortfalls([]), { port: 4, security_group_rule: 3 });
    });

    it("counts them only for what does not exist yet", async () => {
        assert.deepEqual(await shortfalls(["lab", "nodes"]), { port: 2, security_group_rule: 1 });
        assert.deepEqual(await shortfalls(Object.values(claims).flat()), {});
    });
});
