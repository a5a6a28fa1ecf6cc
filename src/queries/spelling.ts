import leven from 'leven';

/** The nearest of the candidates, if one is near enough to have been meant. */
export function nearest(written: string, candidates: Iterable<string>, most?: number): string | undefined {
  const wanted = written.toLowerCase();
  let limit = most ?? Math.min(3, Math.ceil(wanted.length / 3));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (limit < 0 || Math.abs(candidate.length - wanted.length) > limit) continue;
    const distance = leven(wanted, candidate.toLowerCase(), { maxDistance: limit + 1 });
    if (distance <= limit) [best, limit] = [candidate, distance - 1];
  }
  return best;
}

export function didYouMean(meant: string | undefined): string {
  return meant === undefined ? '' : `; did you mean ${meant}?`;
}
