name: npc-dialogue
description: What each active character says to the player in each scene.
parameters: {lines: 4, language: English}
queries:
  - {view: npc, collection: sample-npcs, filter: 'status == "active"', select: [name, role, trait, priority]}
  - {view: scene, collection: sample-scenes}
combine: {strategy: priority_sampling, max_combinations: 8}
template: |
  At {{ scene.place }}, {{ scene.event }}.
  The player speaks to {{ npc.name }}, a {{ npc.trait }} {{ npc.role }}.
  Write {{ params.lines }} lines of their dialogue in {{ params.language }}, each starting with the speaker's name.
temperature: 0.9
limits: {max_cost_usd: 1, max_output_tokens: 400}
