/** A simulated pod, and the partitions that it reads. */

export interface Queue {
  end: number;
  done: number;
  committed: number;
  /** The records before this offset have waited as long as the target allows. */
  due: number;
}

export interface Pod {
  createdAt: number;
  /** When the pod gets a node. */
  scheduledAt: number;
  joinsAt: number;
  /** The second of each commit interval in which the pod commits. */
  phase: number;
  /** The pod's position in the sequence of record costs, in seconds of work. */
  cursor: number;
  /** The records that the pod can process in the current second. */
  allowance: number;
  queues: Queue[];
}

export function backlogOf({ queues }: Pod): number {
  let records = 0;
  for (const { end, done } of queues) records += end - done;
  return records;
}

/**
 * Processes one second of records, and returns how many were late. A pod gives its partitions equal turns, and what one
 * partition does not need goes to the others.
 */
export function work({ queues, allowance }: Pod): number {
  let left = allowance;
  let late = 0;
  for (let open = queues.length; open > 0 && left > 1e-9;) {
    const turn = left / open;
    open = 0;
    for (const queue of queues) {
      const records = Math.min(queue.end - queue.done, turn, left);
      late += Math.max(0, Math.min(records, queue.due - queue.done));
      queue.done += records;
      left -= records;
      if (queue.end - queue.done > 1e-9) open++;
    }
  }
  return late;
}

export function commit(queues: Queue[]): void {
  for (const queue of queues) queue.committed = Math.floor(queue.done + 1e-6);
}
