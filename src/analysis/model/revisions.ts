import type { World } from '../../access/world.js';
import { withoutGaps } from '../../evaluate/terms/session.js';
import type { Value } from '../../evaluate/terms/value.js';
import { deploy } from '../../kubernetes/apply/deployment.js';
import type { Cluster } from '../../kubernetes/cluster.js';
import { type AccessModel, joinModels } from '../../queries/model.js';
import { modelOfState } from '../../queries/resources/live.js';
import type { Revisions } from '../../queries/widening/widening.js';
import type { AzureState } from '../../state/index.js';
import type { Worlds } from './cluster-model.js';
import { modelOfWorld } from './entry-model.js';
import { mentionedClusters } from './index.js';
import { Namer, type Privacy } from './namer.js';

/** An Azure entry before and after. Call it in the session that evaluated both, so that they share their unknowns. */
export function revisionsOfEntry(world: World, state: AzureState | undefined, privacy: Privacy): Revisions {
  const { resolve = (value: Value) => value, baseline } = world.comparison ?? {};
  const older = baseline?.older;
  const namer = new Namer(world, resolve, { ...privacy, joinsOpaque: true });
  const after = withoutGaps(() => modelOfWorld(namer));
  const before = older ? withoutGaps(() => modelOfWorld(namer.forOlder(older))) : {};
  const live = state ? liveAround(after, state) : {};
  // A cluster that is only referred to was there before, too.
  const shared = { ...live, clusters: mentionedClusters(after) };
  return { before: joinModels([shared, before]), after: joinModels([shared, after]) };
}

/** What an export tells of the principals and roles that the code names. */
function liveAround(model: AccessModel, state: AzureState): Partial<AccessModel> {
  const ids = new Set(
    [...model.grants.map(({ principal }) => principal), ...model.identities, ...model.roles].map(({ id }) => id),
  );
  const assignments = state.assignments.filter(
    ({ principalId, roleId }) => ids.has(principalId.toLowerCase()) || ids.has(roleId),
  );
  const { grants, roles, ancestries } = modelOfState({ ...state, assignments }, () => false);
  return { grants, roles, ancestries };
}

/** The entries of one cluster before and after. A binding whose role changes counts as replaced, as its author means. */
export function revisionsOfCluster(worlds: Worlds): Revisions {
  const [{ deployment, input, catalogue }] = worlds;
  const isWhole = worlds.length === 1 && [...deployment.outcomes.values()].every(({ result }) => result !== 'failed');
  const { before, after } = isWhole
    ? deployment
    : deploy({
        objects: worlds.flatMap(({ decoded }) => decoded.objects),
        earlier: worlds.flatMap(({ earlier = [] }) => earlier),
        live: input.state?.objects,
        deployer: 'flux',
        replaces: true,
      });
  const modelOf = (cluster: Cluster): AccessModel =>
    joinModels([{ kubernetes: [{ name: '', cluster, serviceAccounts: [], catalogue }] }]);
  return { before: modelOf(before), after: modelOf(after) };
}
