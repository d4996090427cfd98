/** Tells which members of a group are a Global pod's, which were, and which are someone else's. */
import { isPod, type Pod } from '../../api/kubernetes.ts';
import type { GroupFacts, GroupMember } from '../../model/broker-facts.ts';
import type { Observation } from '../../model/observation.ts';
import type { MemberProcesses } from '../../model/reconcile-state.ts';
import { claimOf, overlaps, type Claim } from '../claim.ts';
import { mayRun, ownAddresses, processOf, variableOf } from '../pods.ts';

const FOREIGN = 'foreign';

export interface MemberOwnership {
  /** The Global pods on the claim that may run, whichever resource made them. */
  pods: Pod[];
  /** Members whose process has ended. */
  dead: GroupMember[];
  /** All others on the claim's topics. */
  present: GroupMember[];
  /** Members that our pod cannot account for. If it cannot be told which one is ours, that one is among them. */
  foreignMembers: GroupMember[];
  sightings: MemberProcesses;
}

/** It leaves out the ordering and the resource, since a member outlives a change of either. */
export const sightingsKey = ({ cluster, group, topics }: Claim) => JSON.stringify([cluster, group, topics]);

/** A member whose topics a rebalance hides may be on any. */
function membersOn({ topics }: Claim, { members }: GroupFacts): GroupMember[] {
  return members.filter((member) => member.topics.length === 0 || member.topics.some((it) => topics.includes(it)));
}

/** A restored pod still has the instance id of the resource that made it. Frameworks add a suffix to that id. */
function isMemberOf(pod: Pod, { instanceId, host }: GroupMember): boolean {
  const own = variableOf(pod.spec, 'OCG_GROUP_INSTANCE_ID');
  return ownAddresses(pod).includes(host) || (own !== undefined && instanceId?.includes(own) === true);
}

/** A pod that reaches the brokers from its own address uses no proxy, so a connection from elsewhere is a namesake's. */
function splitByAddress(pods: Pod[], member: GroupMember): GroupMember[] {
  const hosts = [member.host, ...(member.otherHosts ?? [])];
  const isDirect = pods.some((pod) => ownAddresses(pod).some((address) => hosts.includes(address)));
  if (!isDirect) return [member];
  return hosts.map((host, index) => ({ ...member, host, id: index === 0 ? member.id : `${member.id} ${host}` }));
}

export function memberOwnershipOf(
  { resource, claimants, memory }: Observation,
  claim: Claim,
  group: GroupFacts,
): MemberOwnership {
  const pods = claimants.filter(isPod).filter((pod) => {
    const other = claimOf(pod);
    return mayRun(pod) && other?.alone && overlaps(claim, other);
  });
  const processes = pods.flatMap((pod) => processOf(pod) ?? []);
  const seenWith = (member: GroupMember) => memory.sightings.get(sightingsKey(claim))?.get(member.id);
  const provablyOurs = (member: GroupMember) =>
    member.instanceId?.includes(resource.metadata.uid) === true || pods.some((pod) => isMemberOf(pod, member));
  const hasEnded = (member: GroupMember) => {
    const process = seenWith(member);
    if (process === FOREIGN) return false;
    return process === undefined ? provablyOurs(member) && processes.length === 0 : !processes.includes(process);
  };

  const onClaim = membersOn(claim, group);
  const members = onClaim.flatMap((member) => (member.otherHosts?.length ? splitByAddress(pods, member) : member));
  // After a change of topic, the last pod's member would keep the group from taking its first offsets.
  const leftBehind = claimants.some((it) => isPod(it) && mayRun(it) && claimOf(it)?.group === claim.group)
    ? []
    : group.members.filter((member) => !onClaim.includes(member) && provablyOurs(member));
  const present = members.filter((member) => !hasEnded(member));
  // A client behind a translated address that does not use our instance id is known only by being the one member.
  const [sole] = present.length === 1 && processes.length === 1 ? present.filter((it) => seenWith(it) !== FOREIGN) : [];
  const strangers = present.filter((member) => !provablyOurs(member) && member !== sole);
  const sightingOf = (member: GroupMember) => {
    if (strangers.includes(member))
      return seenWith(member) === FOREIGN || present.some(provablyOurs) ? FOREIGN : undefined;
    // A guess is good enough to evict by only for a dynamic member that is known to be on the topic.
    const trusted = provablyOurs(member) || (member.instanceId === undefined && member.topics.length > 0);
    return seenWith(member) ?? (trusted ? processes[0] : undefined);
  };
  const sightings = new Map<string, string>();
  for (const member of present) {
    const sighting = sightingOf(member);
    if (sighting !== undefined) sightings.set(member.id, sighting);
  }
  return { pods, dead: [...members.filter(hasEnded), ...leftBehind], present, foreignMembers: strangers, sightings };
}
