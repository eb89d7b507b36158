name: npc-behaviour
description: How each active character of a game acts in each scene, with a mood to sort by.
queries:
  - view: npc
    collection: sample-npcs
    filter: 'status == "active"'
    select: [name, role, trait, faction]
    joins:
      - {collection: sample-factions, name: faction, field: faction_id, equals: id}
  - {view: scene, collection: sample-scenes}
  - {view: world, collection: sample-worlds}
combine: {cross: [npc, scene], singletons: [world]}
system: You write for {{ world.name }}, {{ world.premise }}.
template: |
  {{ npc.name }} is a {{ npc.trait }} {{ npc.role }} of {{ npc.faction.name }}, who {{ npc.faction.aim }}.
  At {{ scene.place }}, {{ scene.event }}.
  In two sentences, what does {{ npc.name }} do?
output_schema:
  type: object
  properties:
    action: {type: string}
    mood: {enum: [calm, wary, angry, afraid, glad]}
  required: [action, mood]
  additionalProperties: false
limits: {max_cost_usd: 1, max_output_tokens: 300}
