/** As `Promise.all`, but it lets every drain end before it fails, and names all that did. */
export async function allOf(work: Promise<void>[]): Promise<void> {
    const outcomes = await Promise.allSettled(work);
    const failures = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason.message] : []));
    if (failures.length > 0) throw new Error(failures.join("\n"));
}
