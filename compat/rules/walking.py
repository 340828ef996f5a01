"""Moving the heroes and NPCs a tick at a time, and what their steps set off."""

from compat.core.state import Core
from compat.data.maps import DOWN, HARMFUL, LEFT, RIGHT, STEP_ON, TOUCH, UP, NpcType, tile_fits
from compat.data.party import HP
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.rules import boxes, map_changes, vehicles
from compat.rules.battles import Battles
from compat.rules.triggers import Trigger, Triggers
from compat.world import npcs, party, routes, wandering
from compat.world.maps import end_of, heading_for, keep_on, touching
from compat.world.state import Ride, World
from compat.world.walkers import TILE, WALK_FRAMES, Hero, Npc, starts_a_step, ticks_per_frame

# The directions in which each pushability lets an NPC be pushed.
_PUSHES = (
    (),
    (UP, RIGHT, DOWN, LEFT),
    (UP, DOWN),
    (LEFT, RIGHT),
    (UP,),
    (RIGHT,),
    (DOWN,),
    (LEFT,),
)


def move_heroes(
    core: Core, world: World, triggers: Triggers, battles: Battles, is_new_game: bool = False
) -> None:
    """Step 10 of the tick. A new game begins with this too, as if a step had just ended."""
    ranks = world.heroes.ranks
    walking = [hero for hero in ranks if hero.dx or hero.dy]
    world.heroes.displaced = False
    places = [(hero.x, hero.y) for hero in ranks]
    for hero in walking:
        _check_the_way(core, world, triggers, hero)
    leader = ranks[0]
    led = leader.moving
    in_line = not world.suspended(Suspend.CATERPILLAR)
    if in_line and led:
        world.heroes.follow(world.heroes.spacing(world.general))
    # In a line, a hero counts as walking only if the leader is, even when a script moves it.
    striding = (ranks if led else []) if in_line else [hero for hero in walking if hero.moving]
    for hero in ranks if world.bit(Bit.HEROES_WALK_IN_PLACE) else striding:
        hero.animate(world.general)
    for hero in walking:
        hero.advance(hero.speed)
    for hero in ranks:
        if not (
            0 <= hero.x < (world.map.width - 1) * TILE
            and 0 <= hero.y < (world.map.height - 1) * TILE
        ):
            keep_on(world.map, hero)
    if ride := world.ride:
        ride.still_for = ride.still_for + 1 if places[0] == (leader.x, leader.y) else 0
    for rank, hero in enumerate(ranks):
        hero.count_stillness(*places[rank])
        stepped = hero in striding and (leader if in_line else hero).is_between_steps
        if stepped and world.map.walls_at(*hero.tile) & HARMFUL:
            _take_harm(world, rank)
    if (led or is_new_game) and leader.is_between_steps:
        arrive(core, world, triggers, battles, by_walking=led)


def _check_the_way(core: Core, world: World, triggers: Triggers, hero: Hero) -> None:
    map = world.map
    if hero.speed == 0:
        hero.stop()
    if not (starts_a_step(hero.dx) or starts_a_step(hero.dy)):
        return
    ride = world.ride
    if ride and (ride.stage != Ride.RIDING or ride.passes_walls(world.map.walls_at(*hero.tile))):
        return
    if starts_a_step(hero.dx) and _is_walled(world, hero.tile, RIGHT if hero.dx > 0 else LEFT):
        hero.dx = 0
    if starts_a_step(hero.dy) and _is_walled(world, hero.tile, DOWN if hero.dy > 0 else UP):
        hero.dy = 0
    if map.npcs and not world.suspended(Suspend.OBSTRUCTION):
        goal = heading_for(map, hero)
        for npc in list(map.npcs.values()):
            if npc.visible and heading_for(map, npc) == goal:
                _bump(core, world, triggers, hero, npc)
                goal = heading_for(map, hero)
    keep_to, avoid = map.settings[MapSetting.HERO_ZONES : MapSetting.HERO_ZONES + 2]
    if (keep_to > 0 or avoid > 0) and map.zones_forbid(
        keep_to, avoid, end_of(map, hero.tile, hero)
    ):
        hero.stop()


def _is_walled(world: World, tile: tuple[int, int], direction: int) -> bool:
    map, ride = world.map, world.ride
    if world.suspended(Suspend.HERO_WALLS):
        return False
    return map.is_walled(tile, direction) or (
        ride is not None
        and tile_fits(ride.vehicle.blocked_by, map.walls_at(*map.beside(tile, direction)), False)
    )


def _take_harm(world: World, rank: int) -> None:
    """A hero has finished a step on a harmful tile."""
    active = world.party.active
    if world.ride and world.ride.vehicle.ignores_harm:
        return
    if world.bit(Bit.CATERPILLAR_PARTY):
        victims = active[rank : rank + 1]
    else:
        victims = [] if rank else active if world.bit(Bit.HARM_REACHES_ALL) else active[:1]
    for member in victims:
        member.current[HP] = max(member.current[HP] - world.map.settings[MapSetting.HARM], 0)
        if world.bit(Bit.HARM_CURES_TO_MAXIMUM):
            member.current[HP] = min(member.current[HP], member.maximum[HP])
        world.checks_death = True
        party.refresh_tags(world)


def _bump(core: Core, world: World, triggers: Triggers, hero: Hero, npc: Npc) -> None:
    kind = npcs.type_of(world, npc)
    if kind.activation == STEP_ON:
        return
    if npc.obstructs:
        hero.stop()
        pushes = _PUSHES[kind.pushability] if 0 <= kind.pushability < len(_PUSHES) else ()
        if hero.direction in pushes and not npc.moving:
            npcs.push(world, npc, hero.direction)
    if kind.activation == TOUCH and hero is world.heroes.leader and touching(world.map, npc, hero):
        use_npc(core, world, triggers, npc)


def arrive(
    core: Core, world: World, triggers: Triggers, battles: Battles, by_walking: bool
) -> None:
    """The leader has finished a step, or a game has begun."""
    leader = world.heroes.leader
    if not world.suspended(Suspend.OBSTRUCTION):
        for npc in list(world.map.npcs.values()):
            underfoot = npc.visible and npc.x == leader.x and npc.y == leader.y
            ride = world.ride
            in_reach = not ride or (ride.vehicle.activates_npcs and ride.slot != npc.slot)
            if underfoot and in_reach and npcs.type_of(world, npc).activation == STEP_ON:
                use_npc(core, world, triggers, npc)
    takes_doors = not world.ride or world.ride.vehicle.uses_doors
    if by_walking and takes_doors and not world.suspended(Suspend.DOORS):
        door = map_changes.door_at(world, leader.tile)
        if door is not None:
            map_changes.use_door(core, world, triggers, door)
    if world.fade_delay is None and not world.suspended(Suspend.RANDOM_ENEMIES):
        battles.risk_encounter()
    script = world.map_script(MapSetting.EACH_STEP_SCRIPT, General.EACH_STEP_SCRIPT)
    triggers.fire(Trigger.EACH_STEP, script, *leader.tile, leader.direction)


def use_npc(
    core: Core, world: World, triggers: Triggers, npc: Npc, by_script: bool = False
) -> bool:
    if not (npc.usable or by_script):
        return False
    kind = npcs.type_of(world, npc)
    who = npcs.name_of(world, npc)
    core.note("npc-used", "{who} is used", who=who, npc=npc.type, reference=npc.reference)
    if kind.item:
        party.give(world, kind.item - 1)
        party.set_item_tags(world)
    world.speaker_faced = None
    if not by_script and kind.facing_rule != npcs.NEVER_TURNS:
        world.speaker_faced, npc.direction = npc.direction, world.heroes.leader.direction ^ 2
    if kind.onetime_flag > 1:
        world.onetime_flags.add(kind.onetime_flag)
    triggers.fire(Trigger.NPC, kind.script, kind.argument, npc.reference)
    if kind.vehicle > 0:
        vehicles.mount(core, world, kind.vehicle - 1, npc)
    if kind.box > 0:
        world.speaker = npc.slot
        boxes.open_box(core, world, triggers, kind.box)
        world.menus.review(world)
    else:
        party.follow_tags(world)
    return True


def move_npcs(core: Core, world: World, triggers: Triggers) -> None:
    """Step 11 of the tick."""
    free_to_wander = not world.suspended(Suspend.NPCS)
    types = world.map.npc_types
    for npc in list(world.map.npcs.values()):
        if not npc.visible:
            continue
        # A map can have hundreds, and most of them stand still.
        is_own = not npc.pool and npc.type < len(types)
        kind = types[npc.type] if is_own else npcs.type_of(world, npc)
        if not (kind.movement or npc.dx or npc.dy or npc.route or world.ride):
            continue
        if world.ride and world.ride.slot == npc.slot:
            vehicles.carry(world, world.ride, npc)
        elif npc.route:
            _follow_route(core, world, triggers, npc, kind)
            continue
        elif (
            kind.movement
            and free_to_wander
            and npc.moves
            and not (npc.dx or npc.dy)
            and npc.slot != world.speaker
        ):
            wandering.choose(core, world, npc, kind)
        if npc.dx or npc.dy:
            _walk(core, world, triggers, npc, kind)


def _follow_route(core: Core, world: World, triggers: Triggers, npc: Npc, kind: NpcType) -> None:
    before = npc.x, npc.y
    if not npc.moving:
        routes.steer_npc(world, npc)
    if npc.moving:
        _walk(core, world, triggers, npc, kind)
    npc.count_stillness(*before)


def _walk(core: Core, world: World, triggers: Triggers, npc: Npc, kind: NpcType) -> None:
    npc.animate(world.general)
    if (starts_a_step(npc.dx) or starts_a_step(npc.dy)) and (met := npcs.obstacle(world, npc, npc)):
        npc.stop()
        # It waits a moment for a hero to get out of the way.
        last_stride = WALK_FRAMES * ticks_per_frame(world.general) - 1
        patient = met is npcs.Obstacle.HERO and npc.stride != last_stride
        wandering.turn_from(core, npc, kind, met is not npcs.Obstacle.WALL, patient)
    else:
        if kind.speed > 0:
            npc.advance(kind.speed)
        else:
            npc.stop()
            npc.drop_route()
        if keep_on(world.map, npc):
            wandering.turn_from(core, npc, kind, someone=False, patient=False)
    if kind.activation == TOUCH and not world.box and touching(world.map, npc, world.heroes.leader):
        use_npc(core, world, triggers, npc)
