/** How to log in to a cloud: a `clouds.yaml` entry in camel case. */
export interface Credentials {
    authUrl?: string;
    regionName?: string;
    username?: string;
    userId?: string;
    password?: string;
    projectName?: string;
    projectId?: string;
    userDomainName?: string;
    userDomainId?: string;
    projectDomainName?: string;
    projectDomainId?: string;
    applicationCredentialId?: string;
    applicationCredentialName?: string;
    applicationCredentialSecret?: string;
    caCert?: string;
    insecure?: boolean;
}

type Field = keyof Credentials;
type Given = Partial<Record<Field, unknown>>;

export function isApplicationCredential(given: Given): boolean {
    return Boolean(
        given.applicationCredentialId ?? given.applicationCredentialName ?? given.applicationCredentialSecret,
    );
}

/** Each field without which Keystone would refuse, and the end of a sentence that starts with "is required". */
export function missingCredentials(given: Given): { field: Field; why: string }[] {
    const need = (field: Field, why: string, ...instead: Field[]): { field: Field; why: string }[] =>
        [field, ...instead].some((one) => given[one] !== undefined) ? [] : [{ field, why }];
    const user = [
        ...need("username", "to say who logs in", "userId"),
        ...need("userDomainName", "with a user's name; it is often Default", "userDomainId", "userId"),
    ];
    const byApplicationCredential = [
        ...need("applicationCredentialId", "with its secret", "applicationCredentialName"),
        ...need("applicationCredentialSecret", "with an application credential"),
        ...(given.applicationCredentialName && !given.applicationCredentialId ? user : []),
    ];
    const byPassword = [
        ...user,
        ...need("password", "unless an application credential is given"),
        ...need("projectName", "with a password", "projectId"),
        ...need("projectDomainName", "with a project's name; it is often Default", "projectDomainId", "projectId"),
    ];
    return [
        ...need("authUrl", "to find Keystone"),
        ...(isApplicationCredential(given) ? byApplicationCredential : byPassword),
    ];
}

/** Only what the login needs: Keystone refuses an application credential that comes with a project. */
export function essentialsOf(given: Credentials): Credentials {
    const { authUrl, regionName, caCert, insecure, userId, username, userDomainId, userDomainName } = given;
    const { password, projectId, projectName, projectDomainId, projectDomainName } = given;
    const { applicationCredentialId, applicationCredentialName, applicationCredentialSecret } = given;
    const cloud = { authUrl: authUrl && keystoneUrl(authUrl), regionName, caCert, insecure };
    const user = userId ? { userId } : { username, ...(userDomainId ? { userDomainId } : { userDomainName }) };
    const domain = projectDomainId ? { projectDomainId } : { projectDomainName };
    if (applicationCredentialId) return { ...cloud, applicationCredentialId, applicationCredentialSecret };
    if (applicationCredentialName) return { ...cloud, ...user, applicationCredentialName, applicationCredentialSecret };
    return { ...cloud, ...user, password, ...(projectId ? { projectId } : { projectName, ...domain }) };
}

/** One spelling, so that teammates whose files differ in it see no diff. */
export function keystoneUrl(authUrl: string): string {
    return `${authUrl.replace(/(?:\/v3)?\/?$/, "")}/v3`;
}
