let isLow = false;

// A key that presses a button makes a click as well. A dialog's buttons say nothing of where the work on the page is.
addEventListener(
  "click",
  ({ target }) => {
    if (target instanceof Element && !target.closest("dialog"))
      isLow = target.getBoundingClientRect().top > innerHeight / 2;
  },
  { capture: true },
);

/** Whether the last press was in the lower half of the screen, where the next one is then likely to be. */
export const wasPressLow = (): boolean => isLow;
