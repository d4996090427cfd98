/** Sample time: seconds since 1970, on a clock that never jumps. So times that status keeps hold in the next process too. */
export const clock = () => (performance.timeOrigin + performance.now()) / 1000;

/** Turns a timestamp in seconds into sample time. */
export const clockOffset = () => clock() - Date.now() / 1000;
