/** Sample time: seconds, on a clock that never jumps. */
export const clock = () => performance.now() / 1000;

/** Turns a timestamp in seconds into sample time. */
export const clockOffset = () => clock() - Date.now() / 1000;
