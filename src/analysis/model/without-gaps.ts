import { session } from '../../evaluate/terms/session.js';

/** Leaves what the work does not understand out of the session's list. */
export function withoutGaps<T>(work: () => T): T {
  const { gaps } = session();
  const { length } = gaps;
  try {
    return work();
  } finally {
    gaps.length = length;
  }
}
