// Telling the page's keys from the input method's.

/** Safari ends the composition before the Enter that confirms it, and marks that key 229. */
export const belongsToIme = (event) => event.isComposing || event.keyCode === 229;

export function onEnter(input, action) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || belongsToIme(event)) return;
    event.preventDefault();
    if (!event.repeat) action(event);
  });
}
