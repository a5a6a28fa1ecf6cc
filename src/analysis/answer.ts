import { Access } from '../queries/access.js';
import { ask, checkQuery, type Query, questionOf } from '../queries/query.js';
import { suggestionsOn, suggestionsOnAsker } from '../queries/suggestions.js';
import { clusterNamed } from '../queries/wording.js';
import type { AnswerReport } from '../report/answer-report.js';
import { Locations } from './locations.js';
import { exportFindings } from './model/export-answer.js';
import { buildModel, type ModelInput } from './model/index.js';

/** Answers `can-i`, `can-i --list` or `who-can` from a loaded workload. A malformed query throws an `InputError`. */
export function answer(workload: ModelInput, query: Query, { workingFolder }: { workingFolder: string }): AnswerReport {
  checkQuery(query);
  const locations = new Locations(workingFolder);
  const { model, problems } = buildModel(workload, (path) => locations.path(path));
  const access = new Access(model, query.cluster === undefined ? undefined : clusterNamed(query.cluster, model));
  const question = query.list ? undefined : questionOf(query, access);
  const found = ask(question, query, access);
  return {
    formatVersion: 1,
    question,
    answer: found.verdict,
    ...exportFindings(found, locations),
    suggestions: [
      ...(question ? suggestionsOn(question, access) : []),
      ...(query.as === undefined ? [] : suggestionsOnAsker({ name: query.as, groups: query.asGroup ?? [] }, access)),
    ],
    problems: locations.reported(problems),
  };
}
