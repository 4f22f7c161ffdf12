import assert from "node:assert/strict";
import { openStackSchema } from "../../../components/infrastructure/openstack/schema";
import { pick } from "../../../components/infrastructure/openstack/survey/find";
import { tryParse } from "../../../components/schema/parse";
import { formatPath } from "../../../components/schema/problems";

const base = { externalNetwork: "public", allowedCidrs: ["203.0.113.0/24"] };
const authUrl = "https://keystone.example.org/v3";
const wrongIn = (args: object) =>
    tryParse("test", openStackSchema, { ...base, ...args }).problems.map(({ path }) => formatPath(path));
const missingIn = (credentials: object) => wrongIn({ credentials }).map((path) => path.replace("credentials.", ""));

describe("OpenStackInfrastructure's arguments", () => {
    it("open nothing by default", () => {
        assert.deepEqual(wrongIn({ allowedCidrs: undefined }), ["allowedCidrs"]);
        assert.deepEqual(wrongIn({ allowedCidrs: [] }), ["allowedCidrs"]);
    });

    it("need an external network unless all is private", () => {
        const unrouted = { externalNetwork: undefined, existing: { subnet: "ours" }, bastion: { enabled: false } };
        assert.deepEqual(wrongIn(unrouted), ["externalNetwork"]);
        assert.deepEqual(wrongIn({ ...unrouted, api: { private: true } }), []);
    });

    it("take no router for a subnet that exists", () => {
        assert.deepEqual(wrongIn({ existing: { subnet: "a", router: "b" } }), ["existing.router"]);
    });

    it("name each missing field of the credentials", () => {
        assert.deepEqual(missingIn({}), [
            "authUrl",
            "username",
            "userDomainName",
            "password",
            "projectName",
            "projectDomainName",
        ]);
        assert.deepEqual(missingIn({ authUrl, applicationCredentialId: "id" }), ["applicationCredentialSecret"]);
        assert.deepEqual(missingIn({ authUrl, applicationCredentialName: "n", applicationCredentialSecret: "s" }), [
            "username",
            "userDomainName",
        ]);
        assert.deepEqual(missingIn({ authUrl: "keystone", userId: "u", password: "a\r" }), [
            "authUrl",
            "password",
            "projectName",
            "projectDomainName",
        ]);
    });

    it("accept both kinds of credentials", () => {
        assert.deepEqual(missingIn({ authUrl, applicationCredentialId: "id", applicationCredentialSecret: "s" }), []);
        assert.deepEqual(missingIn({ authUrl, userId: "u", password: "p", projectId: "p" }), []);
    });

    it("never pick one of two images of the same name", () => {
        const images = ["b", "a"].map((id) => ({ id, name: "ubuntu" }));
        assert.equal(pick("image", "ubuntu", images), '"ubuntu" names more than one image; give an ID: a, b');
        assert.equal(pick("image", "a", images), images[1]);
    });
});
