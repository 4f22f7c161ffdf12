import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findOperator } from "../../../components/infrastructure/openstack/api/operator";

describe("the operator's OpenStack login", () => {
    let folder: string;
    const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
    const find = (env: object, selection = {}) =>
        JSON.parse(JSON.stringify(findOperator(selection, { ...env }, [folder])));
    beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "openstack-"))));
    afterEach(() => rmSync(folder, { recursive: true }));

    it("comes from an openrc", () => {
        write("ca.pem", "PEM");
        const login = {
            OS_AUTH_URL: "u",
            OS_USERNAME: "me",
            OS_PASSWORD: "p",
            OS_TENANT_NAME: "t",
            OS_USER_DOMAIN_NAME: "D",
        };
        assert.deepEqual(find({ ...login, OS_CACERT: join(folder, "ca.pem"), OS_PROJECT_ID: "" }), {
            ...{ authUrl: "u", username: "me", password: "p", projectName: "t" },
            ...{ userDomainName: "D", projectDomainId: "default", caCert: "PEM", insecure: false },
        });
    });

    it("comes from clouds.yaml, its profile and secure.yaml, each value as it was typed", () => {
        write("clouds-public.yaml", "public-clouds: {big: {auth: {auth_url: u}, region_name: far}}");
        write(
            "clouds.yaml",
            "clouds: {lab: {profile: big, verify: false, auth: {user_id: me, project_id: 007, password: old}}}",
        );
        write("secure.yaml", "clouds: {lab: {auth: {password: 01e3}}}");
        const { authUrl, regionName, projectId, password, insecure } = find(
            { OS_CLOUD: "other", OS_PASSWORD: "env" },
            { cloud: "lab" },
        );
        assert.deepEqual([authUrl, regionName, projectId, password, insecure], ["u", "far", "007", "01e3", true]);
    });

    it("is refused with each missing field, by the name that its source has for it", () => {
        assert.throws(() => find({ OS_USERNAME: "me" }), /OS_AUTH_URL is required[^]*OS_PASSWORD[^]*OS_PROJECT_NAME/);
        write("clouds.yaml", "clouds: {lab: {auth: {auth_url: u, application_credential_id: id}}}");
        assert.throws(() => find({ OS_CLOUD: "lab" }), /auth.application_credential_secret is required/);
        assert.throws(() => find({ OS_CLOUD: "lap" }), /There is no cloud "lap"/);
    });

    it("is not quoted from a broken file", () => {
        write("clouds.yaml", 'clouds:\n  lab: {auth: {password: "hunter2}}');
        assert.throws(
            () => find({ OS_CLOUD: "lab" }),
            ({ message }) => /at line 2$/.test(message) && !message.includes("hunter2"),
        );
    });
});
