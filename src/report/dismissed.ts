import type { Finding, Location, Report } from './report.js';
import { count } from './terminal.js';

/** A finding that the user has chosen not to see. It never affects the exit status. */
export interface DismissedFinding extends Finding {
  readonly dismissal: Dismissal;
}

export type Dismissal =
  /** `location` is the comment's. */
  | { readonly by: 'comment'; readonly reason: string; readonly location: Location }
  | { readonly by: 'baseline' | 'configuration' };

export const dismissalPhrases: Readonly<Record<Dismissal['by'], string>> = {
  comment: 'suppressed by a comment',
  baseline: 'accepted in the baseline',
  configuration: 'switched off in the configuration',
};

/** What a summary must add to its count of findings. Empty if nothing is dismissed. */
export function describeDismissed({ dismissed = [], staleAcceptances = 0 }: Report): string {
  const counts = Object.entries(dismissalPhrases).flatMap(([by, phrase]) => {
    const amount = dismissed.filter(({ dismissal }) => dismissal.by === by).length;
    return amount > 0 ? `${amount} ${phrase}` : [];
  });
  const gone = count(staleAcceptances, 'accepted finding is', 'accepted findings are');
  return [
    ...(counts.length > 0 ? [`Not shown: ${counts.join(', ')}.`] : []),
    ...(staleAcceptances > 0 ? [`${gone} gone; run "grantplan baseline --prune".`] : []),
  ].join(' ');
}
