// What the candidate has typed and not yet sent, kept in the browser until they submit.

export function openDraft(sessionId) {
  const name = `vibegrade.draft.${sessionId}`;
  const values = { code: "", message: "", ...JSON.parse(localStorage.getItem(name)) };
  return {
    values,
    update(changes) {
      localStorage.setItem(name, JSON.stringify(Object.assign(values, changes)));
    },
    discard: () => localStorage.removeItem(name),
  };
}
