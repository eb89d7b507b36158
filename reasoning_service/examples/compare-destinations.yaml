name: compare-destinations
description: How well each candidate destination suits a trip of yours, under its limits.
queries:
  - {view: trip, collection: trip.summary}
  - {view: place, collection: sample-destinations}
template: |
  Judge {{ place.name }} for this trip. It is {{ place.terrain }}, and known for {{ place.known_for }}.
  Days: {{ trip.days or "open" }}. People: {{ trip.people or "open" }}. Start: {{ trip.start_date or "open" }}.
  {% if trip.budget %}
  Budget: {{ trip.budget }} {{ trip.currency }}.
  {% endif %}
  Limits that must be respected: {{ trip.limits | join("; ") or "none" }}.
  Likes: {{ trip.likes | join("; ") or "none stated" }}.
  Give your reason in {{ "Chinese" if trip.language == "zh" else "English" }}, in two sentences at most.
output_schema:
  type: object
  properties:
    fit: {enum: [good, fair, poor]}
    reason: {type: string}
  required: [fit, reason]
  additionalProperties: false
limits: {max_cost_usd: 1, max_output_tokens: 300}
