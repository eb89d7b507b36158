name: packing-list
description: What to pack for a trip of yours, one part of the bag at a time.
queries:
  - {view: trip, collection: trip.summary, filter: size(destinations) > 0}
  - {view: part, collection: sample-packing}
template: |
  List what to pack under "{{ part.name }}" ({{ part.covers }}) for a trip to {{ trip.destinations | join(", ") }}.
  Days: {{ trip.days or "open" }}. People: {{ trip.people or "open" }}. Start: {{ trip.start_date or "open" }}.
  The travellers' limits: {{ trip.limits | join("; ") or "none" }}.
  Name at most eight things, in {{ "Chinese" if trip.language == "zh" else "English" }}.
output_schema:
  type: object
  properties:
    things: {type: array, items: {type: string}}
  required: [things]
  additionalProperties: false
limits: {max_cost_usd: 1, max_output_tokens: 300}
