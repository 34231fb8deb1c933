"""The pass over incidents, which sees what no single turn shows: a run of small signs, or one that meant nothing."""

from frictionloop.tone.constraints import THRESHOLDS
from frictionloop.tone.profile import HOUR, Incident, Profile

_GAP = 600  # Incidents up to this far apart are one cluster.
_LONE_FOR = 2 * HOUR


def settle_if_due(profile: Profile, now: float) -> bool:
    """Deal once with each cluster that has ended, and say whether the pass ran."""
    waiting, hours = [each for each in profile.incidents if not each.settled], profile.decay_hours
    if not waiting or now - profile.last_pass < profile.pass_minutes * 60:
        return False
    profile.last_pass = now
    for cluster in _clusters(waiting):
        quiet = now - cluster[-1].time
        if len(cluster) > 1 and quiet > _GAP:
            _weigh(profile, cluster, hours)
        elif len(cluster) == 1 and quiet > _LONE_FOR:
            _forgive(profile, cluster[0], now, hours)
        else:
            continue
        for incident in cluster:
            incident.settled = True
    return True


def _clusters(incidents: list[Incident]) -> list[list[Incident]]:
    clusters: list[list[Incident]] = []
    for incident in incidents:
        if not clusters or incident.time - clusters[-1][-1].time > _GAP:
            clusters.append([])
        clusters[-1].append(incident)
    return clusters


def _weigh(profile: Profile, cluster: list[Incident], hours: float) -> None:
    mild = [each for each in cluster if each.level == 1]
    if len(mild) >= 3:
        for incident in mild:
            incident.level = 2
            incident.markers.append("cluster")
    step = 0.09 if any(each.level >= 2 for each in cluster) else 0.06
    for habit in THRESHOLDS:
        if sum(habit in each.habits for each in cluster) >= 2:
            # Dated to the cluster, so that a pass a year later cannot bring anything back.
            profile.blame(habit, step, cluster[-1].time, hours)


def _forgive(profile: Profile, incident: Incident, now: float, hours: float) -> None:
    if incident.level == 1:
        incident.level = 0
        for habit in list(profile.signatures):
            profile.move_signature(habit, -0.01, now, hours)
