import type { Finding } from '../report/report.js';
import { InputError } from '../source/problem.js';
import { Draft } from './draft.js';
import { type Effects, effectsOf, findingsOf, NAME_CHANGED } from './effects.js';
import type { Project } from './project.js';
import { editKey, joined, type Proposal } from './proposal.js';
import { placeKey, type Survey, survey } from './survey.js';
import { announcementsOf, isCured, isUneventful, objectionTo, RENAME_FLAG, renameObjection } from './verdict.js';

const MAX_FOLLOW_UPS = 2;
const COLLISION = 'another fix edits the same place; run fix again after that one';

/** A proposal that evaluating the edited files has borne out. Its cautions include what that showed. */
export interface Fix extends Proposal {
  readonly finding: Finding;
}

export interface Refusal {
  readonly finding: Finding;
  /** A lower-case phrase. */
  readonly reason: string;
}

export interface Verified {
  /** Their edits refer to the project's files as they are, and can be made together. */
  readonly fixes: readonly Fix[];
  readonly refusals: readonly Refusal[];
  /** The files with all of those edits. */
  readonly result: Survey;
}

/**
 * Finds the fixes for findings of a survey of the unedited files. Each may count on those before it, so a fix that is
 * offered on its own, as in an editor, is asked for on its own.
 */
export function verifiedFixes(project: Project, unedited: Survey, findings: readonly Finding[]): Verified {
  const verifier = new Verifier(project, unedited);
  const wanted = new Map(findings.map((finding) => [placeKey(finding), finding]));
  const candidates = [...wanted.values()].map((finding) => ({ finding, proposals: unedited.proposalsFor(finding) }));
  verifier.settleAll(candidates.filter(isRoutine));
  for (const candidate of candidates.filter((one) => !isRoutine(one))) verifier.settle(candidate);
  return verifier;
}

interface Candidate {
  readonly finding: Finding;
  readonly proposals: readonly Proposal[];
}

function isRoutine({ finding, proposals: [best] }: Candidate): boolean {
  if (!best || best.edits.length === 0 || finding.when === 'upgrade') return false;
  return !best.changesAccess && !best.renames && !best.isCheckedAlone;
}

/** Two additions at one place may be the same property twice, so even edits that only touch are kept apart. */
function collide(proposals: readonly Proposal[]): boolean {
  const edits = proposals.flatMap(({ edits }, owner) => edits.map((edit) => ({ ...edit, owner })));
  return edits.some((a) =>
    edits.some(
      (b) =>
        a.owner < b.owner &&
        a.span.file.path === b.span.file.path &&
        a.span.start <= b.span.end &&
        b.span.start <= a.span.end &&
        !proposals[a.owner]?.edits.some((edit) => editKey(edit) === editKey(b)),
    ),
  );
}

interface Trial {
  readonly result: Survey;
  readonly effects: Effects;
}

class Verifier implements Verified {
  readonly fixes: Fix[] = [];
  readonly refusals: Refusal[] = [];

  constructor(
    private readonly project: Project,
    public result: Survey,
  ) {}

  /** One evaluation usually bears out many fixes at once. If it does not, each half is tried. */
  settleAll(candidates: readonly Candidate[]): void {
    if (candidates.length < 2) {
      for (const candidate of candidates) this.settle(candidate);
      return;
    }
    const fixes = candidates.map(({ finding, proposals }): Fix => ({ ...(proposals[0] as Proposal), finding }));
    const trial = this.trial(fixes);
    const isSound = (effects: Effects): boolean =>
      isUneventful(effects) && fixes.every(({ finding }) => isCured(finding, effects));
    if (typeof trial !== 'string' && isSound(trial.effects)) {
      this.fixes.push(...fixes);
      this.result = trial.result;
      return;
    }
    const half = candidates.length >> 1;
    this.settleAll(candidates.slice(0, half));
    this.settleAll(candidates.slice(half));
  }

  settle({ finding, proposals }: Candidate): void {
    if (proposals.length === 0 || !findingsOf(this.result).some((one) => placeKey(one) === placeKey(finding))) return;
    const reasons: string[] = [];
    // The best proposal can be made once the files hold the accepted edits.
    if (collide([...this.fixes, proposals[0] as Proposal])) {
      this.refusals.push({ finding, reason: COLLISION });
      return;
    }
    for (const proposal of proposals) {
      const reason = proposal.edits.length === 0 ? proposal.title : this.attempt(finding, proposal);
      if (reason === undefined) return;
      reasons.push(reason);
    }
    const reason = reasons.find((one) => one.includes(RENAME_FLAG)) ?? (reasons[0] as string);
    this.refusals.push({ finding, reason });
  }

  /** Accepts the proposal, or says why not. */
  private attempt(finding: Finding, proposal: Proposal, followUps = MAX_FOLLOW_UPS): string | undefined {
    const { options } = this.project;
    const refused = (objection: string): string => `tried to ${proposal.title}, but ${objection}`;
    if (proposal.renames && !options.allowRename) return refused(renameObjection('the assignment'));
    const trial = this.trial([proposal]);
    if (typeof trial === 'string') return trial;
    const objection = objectionTo(finding, proposal, trial.effects, options);
    if (objection !== undefined) {
      const longer = followUps > 0 && isCured(finding, trial.effects) ? followedUp(proposal, trial) : undefined;
      return longer && this.attempt(finding, longer, followUps - 1) === undefined ? undefined : refused(objection);
    }
    const cautions = [...announcementsOf(finding, trial.effects), ...(proposal.cautions ?? [])];
    this.fixes.push({ ...proposal, finding, cautions });
    this.result = trial.result;
    return undefined;
  }

  /** Evaluates the files with these proposals on top of the accepted ones, or says why that cannot be done. */
  private trial(proposals: readonly Proposal[]): Trial | string {
    const all = [...this.fixes, ...proposals];
    if (collide(all)) return COLLISION;
    try {
      const result = survey(
        this.project,
        new Draft(
          this.project,
          all.flatMap(({ edits }) => edits),
        ),
      );
      return { result, effects: effectsOf(this.result, result) };
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  }
}

/** A proposal with the cure for what it uncovers, as the right principal uncovers a missing principalType. */
function followedUp(proposal: Proposal, { result, effects }: Trial): Proposal | undefined {
  const [first] = effects.added.filter(({ severity, rule }) => severity !== 'note' && rule !== NAME_CHANGED);
  const keys = new Set(effects.added.filter(({ rule }) => rule === first?.rule).map(placeKey));
  const cures = result.report.findings
    .filter(({ rule, location }) => keys.has(placeKey({ rule, location: result.draft.original(location) })))
    .flatMap((finding) => result.proposalsFor(finding).find(({ edits }) => edits.length > 0) ?? []);
  const edits = cures.length > 0 ? result.draft.extend(proposal.edits, joined(cures).edits) : undefined;
  return edits && { ...joined([proposal, ...cures]), edits, renames: proposal.renames };
}
