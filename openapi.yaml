# Generated from the route schemas by `npm run openapi`.
openapi: 3.1.0
info:
  title: Channel Context Window
  version: 0.1.0
  description: Lets LLM agents see what other agents said, before each turn. Routes are tagged by role.
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed once the service has tokens
    signature:
      type: apiKey
      in: header
      name: X-Qhorus-Signature
      description: The hex HMAC-SHA256 of the body, keyed with CCW_WEBHOOK_SECRET
  schemas:
    QhorusEvent:
      title: QhorusEvent
      description: One post of Qhorus's webhook. Other keys are dropped
      examples:
        - messageId: 17
          channelId: 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
          channelName: household/observe
          senderId: finance-agent
          messageType: STATUS
          content: No money is left for groceries this month.
      type: object
      required:
        - channelId
        - senderId
        - messageType
      properties:
        channelId:
          description: The channel's id, not its name. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        senderId:
          description: Who wrote it. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        messageType:
          description: Upper-cased. EVENT is ignored; unknown types are kept
          type: string
        content:
          description: Cut at 64 KiB of UTF-8
          anyOf:
            - type: string
            - type: "null"
        payload:
          description: Qhorus's data, as JSON in a string. It is added to the content, on a line of its own
          anyOf:
            - type: string
            - type: "null"
        channelName:
          description: For display
          anyOf:
            - type: string
            - type: "null"
        correlationId:
          description: Ties an answer to its request
          anyOf:
            - type: string
            - type: "null"
        messageId:
          description: Lets a repeated post be stored once
          anyOf:
            - type: number
            - type: string
            - type: "null"
        target:
          description: Restricts the message to an agent (X, instance:X) or to a tag (role:auditor)
          anyOf:
            - type: string
            - type: "null"
        topic:
          description: For display
          anyOf:
            - type: string
            - type: "null"
        actorType:
          description: AGENT, HUMAN or SYSTEM. A sender that is an associated agent never counts as a person
          anyOf:
            - type: string
            - type: "null"
        occurredAt:
          description: "For display: RFC 3339, or epoch seconds or milliseconds"
          anyOf:
            - type: string
            - type: number
            - type: "null"
        pinnedUntil:
          description: Pins the message until this RFC 3339 time, at most 90 days ahead. With actorType HUMAN, "forever" makes a rule
          anyOf:
            - type: string
            - type: "null"
        replaces:
          anyOf:
            - minimum: 1
              maximum: 9007199254740991
              description: An earlier message by the same sender on the same channel, with the same target
              type: integer
            - type: "null"
    IngestResult:
      additionalProperties: false
      title: IngestResult
      examples:
        - accepted: 1
          duplicates: 0
          ignored: 0
          currentWindowSeq: 7
      type: object
      required:
        - accepted
        - duplicates
        - ignored
        - currentWindowSeq
      properties:
        accepted:
          minimum: 0
          description: Stored and readable
          type: integer
        duplicates:
          minimum: 0
          description: Already held
          type: integer
        ignored:
          minimum: 0
          description: Of type EVENT
          type: integer
        currentWindowSeq:
          minimum: 0
          description: The highest number given out
          type: integer
        warnings:
          description: Optional fields that were dropped or cut
          type: array
          items:
            type: string
    Problem:
      additionalProperties: false
      title: Problem
      description: RFC 9457 problem details
      examples:
        - type: about:blank
          title: Bad Request
          status: 400
          code: invalid_field
          detail: "index 1, line 2: senderId must be a string, not a number"
          field: senderId
          index: 1
          line: 2
      type: object
      required:
        - type
        - title
        - status
        - code
        - detail
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        code:
          enum:
            - invalid_request
            - invalid_field
            - invalid_json
            - invalid_encoding
            - limit_exceeded
            - unauthorized
            - invalid_signature
            - wrong_role
            - wrong_agent
            - cannot_post
            - foreign_origin
            - not_found
            - not_associated
            - method_not_allowed
            - request_timeout
            - body_too_large
            - unsupported_encoding
            - rate_limited
            - too_many_waiting
            - too_busy
            - headers_too_large
            - internal_error
            - store_unavailable
          description: Stable; branch on this
          type: string
        detail:
          description: What was wrong and what was expected
          type: string
        field:
          type: string
        index:
          minimum: 0
          description: The message's place in the batch, from 0
          type: integer
        line:
          minimum: 0
          description: The line of the body, from 1
          type: integer
    WindowMessage:
      additionalProperties: false
      title: WindowMessage
      type: object
      required:
        - windowSeq
        - channelId
        - channelName
        - messageType
        - senderId
        - correlationId
        - content
        - receivedAt
      properties:
        windowSeq:
          minimum: 1
          type: integer
        channelId:
          type: string
        channelName:
          anyOf:
            - type: string
            - type: "null"
        messageType:
          type: string
        senderId:
          type: string
        correlationId:
          anyOf:
            - type: string
            - type: "null"
        content:
          type: string
        receivedAt:
          format: date-time
          description: When the service stored it
          type: string
        messageId:
          type: string
        target:
          type: string
        topic:
          type: string
        actorType:
          type: string
        occurredAt:
          format: date-time
          description: When the sender says it happened
          type: string
        truncated:
          description: The content was cut at 64 KiB
          type: boolean
        pinnedUntil:
          format: date-time
          description: Present while the message is pinned. A rule has 9999-12-31T23:59:59.999Z
          type: string
        replaces:
          minimum: 1
          maximum: 9007199254740991
          description: The message that this one takes the place of
          type: integer
    ContextWindow:
      additionalProperties: false
      title: ContextWindow
      examples:
        - messages:
            - windowSeq: 7
              channelId: 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
              channelName: household/observe
              messageType: STATUS
              senderId: finance-agent
              correlationId: null
              content: No money is left for groceries this month.
              receivedAt: 2026-12-25T10:00:00.000Z
          lastEvictionWindowSeq: -1
          lastWindowSeq: 7
          currentWindowSeq: 9
          agentHasAssociation: true
          lastChannelActivity: 2026-12-25T10:00:00.000Z
          lastExpiredWindowSeq: -1
          epoch: 9f3c1a7e5b2d4c60
          cursorReset: false
      type: object
      required:
        - messages
        - lastEvictionWindowSeq
        - lastWindowSeq
        - currentWindowSeq
        - agentHasAssociation
        - lastChannelActivity
        - lastExpiredWindowSeq
        - epoch
        - cursorReset
      properties:
        messages:
          description: After the cursor, oldest first
          type: array
          items:
            $ref: "#/components/schemas/WindowMessage"
        lastEvictionWindowSeq:
          minimum: -1
          description: The highest number evicted from the agent's channels, else -1
          type: integer
        lastWindowSeq:
          minimum: 0
          description: The next cursor
          type: integer
        currentWindowSeq:
          minimum: 0
          description: The highest number given out on any channel
          type: integer
        agentHasAssociation:
          type: boolean
        lastChannelActivity:
          format: date-time
          description: The newest receipt on the agent's channels, else 1970-01-01T00:00:00Z
          type: string
        lastExpiredWindowSeq:
          minimum: -1
          description: The highest number expired from the agent's channels, else -1
          type: integer
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
        cursorReset:
          description: The cursor was stale, so this is the reply for since=0
          type: boolean
    BriefingRequest:
      additionalProperties: false
      title: BriefingRequest
      type: object
      properties:
        since:
          minimum: 0
          maximum: 9007199254740991
          description: "The cursor: the last windowSeq already seen. Default: 0"
          type: integer
        epoch:
          description: The epoch that the cursor belongs to
          anyOf:
            - type: string
            - type: "null"
        prompt:
          description: The turn's prompt; messages about it are preferred
          anyOf:
            - type: string
            - type: "null"
        maxChars:
          minimum: 500
          maximum: 200000
          type: integer
          description: "Default: 6000"
        recap:
          description: "Also show messages up to the cursor. Default: true"
          type: boolean
      examples:
        - since: 6
          epoch: 9f3c1a7e5b2d4c60
          prompt: Order the groceries
    Briefing:
      additionalProperties: false
      title: Briefing
      examples:
        - text: |-
            <channel-context>
            …
            </channel-context>
          since: 7
          epoch: 9f3c1a7e5b2d4c60
          shown:
            - 7
          omitted: 0
      type: object
      required:
        - text
        - since
        - epoch
        - shown
        - omitted
      properties:
        text:
          description: For the prompt; empty for an unassociated agent
          type: string
        since:
          minimum: 0
          description: The next cursor
          type: integer
        epoch:
          description: The next cursor's epoch; null while none is known
          anyOf:
            - type: string
            - type: "null"
        shown:
          description: The windowSeq of each message in the text
          type: array
          items:
            minimum: 1
            type: integer
        omitted:
          minimum: 0
          description: New messages that did not fit
          type: integer
    WakeRequest:
      additionalProperties: false
      title: WakeRequest
      type: object
      required:
        - session
      properties:
        session:
          description: The conversation of the agent that would take the message up. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        waitMs:
          minimum: 0
          maximum: 60000
          description: "Wait this long for a reason. Default: 0"
          type: integer
        channelIds:
          description: Wake only for these of the agent's channels. It grants nothing
          anyOf:
            - maxItems: 1000
              type: array
              items:
                description: A channel. 1 to 256 characters, trimmed and NFC-normalised
                type: string
            - type: "null"
      examples:
        - session: main
          waitMs: 25000
    Wake:
      additionalProperties: false
      title: Wake
      examples:
        - windowSeq: 7
          channelId: 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
          text: "Request #7 is waiting for you."
      type: object
      required:
        - windowSeq
        - channelId
        - text
      properties:
        windowSeq:
          minimum: 1
          maximum: 9007199254740991
          description: The message that needs the agent
          type: integer
        channelId:
          type: string
        text:
          description: The prompt for the run. It holds nothing that others wrote
          type: string
    TurnRequest:
      additionalProperties: false
      title: TurnRequest
      type: object
      required:
        - session
      properties:
        session:
          description: The conversation of the agent that this turn belongs to. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        after:
          description: The host's last turnId for the session, if it has one
          anyOf:
            - type: string
            - type: "null"
        prompt:
          description: The turn's prompt; messages about it are preferred. It is never stored or logged
          anyOf:
            - type: string
            - type: "null"
        maxChars:
          minimum: 500
          maximum: 200000
          type: integer
          description: "Default: 6000"
        recap:
          description: "Also repeat what earlier turns showed. Switch it off for a host that keeps each text. Default: true"
          type: boolean
        fresh:
          description: "The session has forgotten everything, so all is new again. Default: false"
          type: boolean
        channelIds:
          description: Use only these of the agent's channels. It grants nothing
          anyOf:
            - maxItems: 1000
              type: array
              items:
                description: A channel. 1 to 256 characters, trimmed and NFC-normalised
                type: string
            - type: "null"
        tools:
          description: "The agent has channel_read, so the text says how to get the rest with it. Default: false"
          type: boolean
        files:
          description: The paths that the session has just changed, relative to the repository. The last 200 are kept
          anyOf:
            - type: array
              items:
                minLength: 1
                maxLength: 1024
                type: string
            - type: "null"
        quiet:
          description: "With nothing new and no notice to give, answer as for an unassociated agent. Default: false"
          type: boolean
        subagent:
          description: "The session works for another of the agent, so no request is shown as its own, or counts as seen. Default: false"
          type: boolean
      examples:
        - session: main
          prompt: Order the groceries
    Turn:
      additionalProperties: false
      title: Turn
      examples:
        - turnId: 5b1f0c7a9e3d2f48-c41e77a0-5d0e7b19-3
          text: |-
            <channel-context>
            …
            </channel-context>
          shown:
            - 7
          omitted: 0
      type: object
      required:
        - turnId
        - text
        - shown
        - omitted
      properties:
        turnId:
          description: Confirm this once the model has answered. Null if none was stored
          anyOf:
            - type: string
            - type: "null"
        text:
          description: For the prompt; empty for an unassociated agent
          type: string
        shown:
          description: The messages that the text shows or stands for
          type: array
          items:
            minimum: 1
            maximum: 9007199254740991
            description: A message
            type: integer
        omitted:
          minimum: 0
          description: New messages that did not fit
          type: integer
    PastTurn:
      additionalProperties: false
      title: PastTurn
      type: object
      required:
        - turnId
        - session
        - at
        - confirmed
        - text
        - shown
        - omitted
      properties:
        turnId:
          type: string
        session:
          type: string
        at:
          format: date-time
          description: When it was given
          type: string
        confirmed:
          description: The host said that the model got it
          type: boolean
        text:
          description: Exactly as it was given
          type: string
        shown:
          description: The messages that the text shows or stands for
          type: array
          items:
            minimum: 1
            maximum: 9007199254740991
            description: A message
            type: integer
        omitted:
          minimum: 0
          description: New messages that did not fit
          type: integer
    HistoryPage:
      additionalProperties: false
      title: HistoryPage
      examples:
        - turns:
            - turnId: 5b1f0c7a9e3d2f48-c41e77a0-5d0e7b19-3
              session: main
              at: 2026-12-25T10:00:00.000Z
              confirmed: true
              text: |-
                <channel-context>
                …
                </channel-context>
              shown:
                - 7
              omitted: 0
          next: null
      type: object
      required:
        - turns
        - next
      properties:
        turns:
          description: Newest first
          type: array
          items:
            $ref: "#/components/schemas/PastTurn"
        next:
          description: Pass as `before` for the next page; null on the last
          anyOf:
            - type: string
            - type: "null"
    SearchRequest:
      additionalProperties: false
      title: SearchRequest
      type: object
      properties:
        query:
          description: Words to look for. Without any, the newest messages are given
          anyOf:
            - type: string
            - type: "null"
        before:
          anyOf:
            - minimum: 1
              maximum: 9007199254740991
              description: Keep only messages below this number
              type: integer
            - type: "null"
        windowSeq:
          anyOf:
            - minimum: 1
              maximum: 9007199254740991
              description: Give this one message
              type: integer
            - type: "null"
        offset:
          anyOf:
            - minimum: 0
              description: "With windowSeq: the character to start from"
              type: integer
            - type: "null"
        senderId:
          anyOf:
            - description: Keep only this sender's messages. 1 to 256 characters, trimmed and NFC-normalised
              type: string
            - type: "null"
        channelId:
          anyOf:
            - description: "Keep only this channel's messages: its id, or its name if that is unique. 1 to 256 characters, trimmed and NFC-normalised"
              type: string
            - type: "null"
        channelIds:
          description: Use only these of the agent's channels. It grants nothing
          anyOf:
            - maxItems: 1000
              type: array
              items:
                description: A channel. 1 to 256 characters, trimmed and NFC-normalised
                type: string
            - type: "null"
        maxChars:
          minimum: 500
          maximum: 200000
          type: integer
          description: "Default: 6000"
      examples:
        - query: grocery budget
    SearchResult:
      additionalProperties: false
      title: SearchResult
      examples:
        - text: |-
            <channel-context>
            …
            </channel-context>
          shown:
            - 7
      type: object
      required:
        - text
        - shown
      properties:
        text:
          description: For the model, quoted as in a briefing. A cut text says how to go on
          type: string
        shown:
          description: The messages in the text
          type: array
          items:
            minimum: 1
            maximum: 9007199254740991
            description: A message
            type: integer
    PostRequest:
      additionalProperties: false
      title: PostRequest
      type: object
      required:
        - content
      properties:
        channelId:
          anyOf:
            - description: The channel's id, or its name if that is unique. Not needed if the agent can post to one. 1 to 256 characters, trimmed and NFC-normalised
              type: string
            - type: "null"
        content:
          description: Not blank. Cut at 64 KiB of UTF-8
          type: string
        messageType:
          description: Upper-cased. By default STATUS, RESPONSE with replyTo, or that of what it replaces
          anyOf:
            - type: string
            - type: "null"
        target:
          anyOf:
            - description: Restricts the message to a reader (X, instance:X), a tag that one holds, or a person there. 1 to 256 characters, trimmed and NFC-normalised
              type: string
            - type: "null"
        replyTo:
          anyOf:
            - minimum: 1
              maximum: 9007199254740991
              description: A message that the agent may see. The post takes its channel and correlationId
              type: integer
            - type: "null"
        pinnedUntil:
          description: Pins the message until this RFC 3339 time
          anyOf:
            - type: string
            - type: "null"
        replaces:
          anyOf:
            - minimum: 1
              maximum: 9007199254740991
              description: An earlier message by this agent on the same channel, with the same target
              type: integer
            - type: "null"
        messageId:
          description: Lets a repeated post be stored once
          anyOf:
            - type: string
            - type: number
            - type: "null"
        channelIds:
          description: Confines the post, replyTo and replaces to these channels. It grants nothing
          anyOf:
            - maxItems: 1000
              type: array
              items:
                description: A channel. 1 to 256 characters, trimmed and NFC-normalised
                type: string
            - type: "null"
        cautious:
          description: "For a model's post: a reply to a COMMAND is a STATUS by default, and no target is ever ignored. Default: false"
          type: boolean
      examples:
        - content: The budget is spent. No orders until January.
    PostResult:
      additionalProperties: false
      title: PostResult
      examples:
        - windowSeq: 7
      type: object
      required:
        - windowSeq
      properties:
        windowSeq:
          minimum: 1
          maximum: 9007199254740991
          description: The message's number
          type: integer
        request:
          additionalProperties: false
          description: The open request that the post answers, follows up or withdraws
          type: object
          required:
            - windowSeq
            - open
          properties:
            windowSeq:
              minimum: 1
              maximum: 9007199254740991
              description: Its number
              type: integer
            open:
              description: It still needs an answer
              type: boolean
        warnings:
          description: What was dropped, cut or read another way
          type: array
          items:
            type: string
    AssociateRequest:
      additionalProperties: false
      title: AssociateRequest
      type: object
      required:
        - agentId
        - channelIds
      properties:
        agentId:
          description: The agent's id in OpenClaw. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        channelIds:
          minItems: 1
          type: array
          items:
            description: A channel to add. 1 to 256 characters, trimmed and NFC-normalised
            type: string
        tags:
          description: Targets (role:auditor, or * for all) that the agent may read on this request's channels
          anyOf:
            - type: array
              items:
                type: string
            - type: "null"
      examples:
        - agentId: grocery-agent
          channelIds:
            - 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
          tags:
            - role:buyer
    Association:
      additionalProperties: false
      title: Association
      examples:
        - agentId: grocery-agent
          channelIds:
            - 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
          tagsByChannel:
            6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10:
              - role:buyer
          epoch: 9f3c1a7e5b2d4c60
      type: object
      required:
        - agentId
        - channelIds
        - tagsByChannel
        - epoch
      properties:
        agentId:
          type: string
        channelIds:
          description: In the order first granted
          type: array
          items:
            type: string
        tagsByChannel:
          additionalProperties:
            type: array
            items:
              type: string
          description: Only the channels that have tags
          type: object
          properties: {}
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
    AgentGrants:
      additionalProperties: false
      title: AgentGrants
      type: object
      required:
        - agentId
        - channelIds
        - tagsByChannel
      properties:
        agentId:
          type: string
        channelIds:
          description: In the order first granted
          type: array
          items:
            type: string
        tagsByChannel:
          additionalProperties:
            type: array
            items:
              type: string
          description: Only the channels that have tags
          type: object
          properties: {}
    AssociationPage:
      additionalProperties: false
      title: AssociationPage
      examples:
        - associations:
            - agentId: grocery-agent
              channelIds:
                - 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
              tagsByChannel:
                6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10:
                  - role:buyer
          next: null
          total: 1
          epoch: 9f3c1a7e5b2d4c60
      type: object
      required:
        - associations
        - next
        - total
        - epoch
      properties:
        associations:
          description: Ordered by agent id
          type: array
          items:
            $ref: "#/components/schemas/AgentGrants"
        next:
          description: Pass as `after` for the next page; null on the last
          anyOf:
            - type: string
            - type: "null"
        total:
          minimum: 0
          description: How many there are, whatever the search
          type: integer
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
    ChannelSummary:
      additionalProperties: false
      title: ChannelSummary
      type: object
      required:
        - channelId
        - channelName
        - messageCount
        - capacity
        - lastActivity
        - lastEvictionWindowSeq
        - lastExpiredWindowSeq
        - agentCount
      properties:
        channelId:
          type: string
        channelName:
          description: The last name that a message gave
          anyOf:
            - type: string
            - type: "null"
        messageCount:
          minimum: 0
          description: Messages held
          type: integer
        capacity:
          minimum: 0
          description: The most that it can hold
          type: integer
        lastActivity:
          description: Null if no message is known
          anyOf:
            - format: date-time
              description: The newest receipt
              type: string
            - type: "null"
        lastEvictionWindowSeq:
          minimum: -1
          description: The highest number evicted, else -1
          type: integer
        lastExpiredWindowSeq:
          minimum: -1
          description: The highest number expired, else -1
          type: integer
        agentCount:
          minimum: 0
          description: Agents associated with it
          type: integer
    ChannelPage:
      additionalProperties: false
      title: ChannelPage
      examples:
        - channels:
            - channelId: 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
              channelName: household/observe
              messageCount: 7
              capacity: 100
              lastActivity: 2026-12-25T10:00:00.000Z
              lastEvictionWindowSeq: -1
              lastExpiredWindowSeq: -1
              agentCount: 2
          next: null
          total: 1
          epoch: 9f3c1a7e5b2d4c60
      type: object
      required:
        - channels
        - next
        - total
        - epoch
      properties:
        channels:
          description: Ordered by channel id
          type: array
          items:
            $ref: "#/components/schemas/ChannelSummary"
        next:
          description: Pass as `after` for the next page; null on the last
          anyOf:
            - type: string
            - type: "null"
        total:
          minimum: 0
          description: How many there are, whatever the search
          type: integer
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
    InspectionRequest:
      additionalProperties: false
      title: InspectionRequest
      type: object
      properties:
        since:
          minimum: 0
          maximum: 9007199254740991
          description: "The cursor: the last windowSeq already seen. Default: 0"
          type: integer
        epoch:
          description: The epoch that the cursor belongs to
          anyOf:
            - type: string
            - type: "null"
        prompt:
          description: The turn's prompt; messages about it are preferred
          anyOf:
            - type: string
            - type: "null"
        maxChars:
          minimum: 500
          maximum: 200000
          type: integer
          description: "Default: 6000"
        recap:
          description: "Also show messages up to the cursor. Default: true"
          type: boolean
        session:
          description: Preview this session's next turn, in place of a cursor's. For admins. 1 to 256 characters, trimmed and NFC-normalised
          type: string
        turnId:
          description: Describe this past turn in place of a preview; the newest if it is not kept
          type: string
        search:
          maxLength: 1000
          description: "Keep messages that hold all of these words, in any form. #12 is a number"
          type: string
        onlyLeftOut:
          description: "Keep messages that the text lacks. Default: false"
          type: boolean
      examples:
        - session: main
          prompt: Order the groceries
    TurnSummary:
      additionalProperties: false
      title: TurnSummary
      type: object
      required:
        - turnId
        - session
        - at
        - confirmed
        - omitted
        - shown
      properties:
        turnId:
          type: string
        session:
          type: string
        at:
          format: date-time
          description: When it was given
          type: string
        confirmed:
          description: The host said that the model got it
          type: boolean
        omitted:
          minimum: 0
          description: New messages that did not fit
          type: integer
        shown:
          minimum: 0
          description: Messages that it showed
          type: integer
        maxChars:
          minimum: 0
          description: Its budget. A turn that release 0.1 stored has neither this nor recap
          type: integer
        recap:
          type: boolean
    InspectedMessage:
      additionalProperties: false
      title: InspectedMessage
      type: object
      required:
        - message
        - mark
        - turns
        - confirmedTurns
      properties:
        message:
          $ref: "#/components/schemas/WindowMessage"
        mark:
          description: "shown: The text quotes it whole. shortened: The text quotes a part. repeat: The text or the prompt already says the same. replaced: A later message takes its place. left_out: It is new, and did not fit. seen: It is not new, and the recap does not hold it. missed: An earlier turn of the session only counted it, and it is no longer new. not_open: The agent could not see it at the time, or the past turn was for other channels. absent: The past turn did not show it, and release 0.1 did not record why. later: It came after the past turn. hidden: Its target is not this agent. elsewhere: The agent does not read its channel"
          anyOf:
            - type: string
              enum:
                - shown
            - type: string
              enum:
                - shortened
            - type: string
              enum:
                - repeat
            - type: string
              enum:
                - replaced
            - type: string
              enum:
                - left_out
            - type: string
              enum:
                - seen
            - type: string
              enum:
                - missed
            - type: string
              enum:
                - not_open
            - type: string
              enum:
                - absent
            - type: string
              enum:
                - later
            - type: string
              enum:
                - hidden
            - type: string
              enum:
                - elsewhere
        replacedBy:
          minimum: 1
          maximum: 9007199254740991
          description: The message that takes its place
          type: integer
        recalledFor:
          description: "words: It shares words with the prompt. meaning: It is near the prompt in meaning. lasts: It is related to the prompt, and reads like something that lasts. follows: It is the later word on a recalled message, a pin or a request. kept: The turn before recalled it, and this prompt continues that one"
          anyOf:
            - type: string
              enum:
                - words
            - type: string
              enum:
                - meaning
            - type: string
              enum:
                - lasts
            - type: string
              enum:
                - follows
            - type: string
              enum:
                - kept
        missedIn:
          $ref: "#/components/schemas/TurnSummary"
        isClosedNow:
          description: The past turn could see it, and the agent no longer may
          type: boolean
        missingTag:
          description: The agent would need this tag to see it
          type: string
        turns:
          minimum: 0
          description: Turns of the history that showed it
          type: integer
        confirmedTurns:
          minimum: 0
          description: Those of them that the model got
          type: integer
    Loss:
      additionalProperties: false
      title: Loss
      type: object
      required:
        - cause
        - upTo
      properties:
        cause:
          description: "dropped: The channel or the window was full. expired: They outlived CCW_TTL. cut: They are held, but the agent's channels hold more than one turn reads"
          anyOf:
            - type: string
              enum:
                - dropped
            - type: string
              enum:
                - expired
            - type: string
              enum:
                - cut
        upTo:
          minimum: 1
          maximum: 9007199254740991
          description: The highest number lost
          type: integer
        channel:
          $ref: "#/components/schemas/ChannelSummary"
    InspectedChannel:
      additionalProperties: false
      title: InspectedChannel
      type: object
      required:
        - channelId
        - channelName
        - tags
        - visible
        - hidden
      properties:
        channelId:
          type: string
        channelName:
          anyOf:
            - type: string
            - type: "null"
        tags:
          description: The agent's, on this channel
          type: array
          items:
            type: string
        visible:
          minimum: 0
          description: Messages that the agent may see
          type: integer
        hidden:
          minimum: 0
          description: Messages for others
          type: integer
        lastReceivedAt:
          format: date-time
          description: Of the newest message that the agent may see
          type: string
    ChannelReport:
      additionalProperties: false
      title: ChannelReport
      type: object
      required:
        - channelId
        - channelName
        - messageCount
        - capacity
        - lastActivity
        - lastEvictionWindowSeq
        - lastExpiredWindowSeq
        - agentCount
        - problem
        - meant
        - readers
        - strayTargets
      properties:
        channelId:
          type: string
        channelName:
          description: The last name that a message gave
          anyOf:
            - type: string
            - type: "null"
        messageCount:
          minimum: 0
          description: Messages held
          type: integer
        capacity:
          minimum: 0
          description: The most that it can hold
          type: integer
        lastActivity:
          description: Null if no message is known
          anyOf:
            - format: date-time
              description: The newest receipt
              type: string
            - type: "null"
        lastEvictionWindowSeq:
          minimum: -1
          description: The highest number evicted, else -1
          type: integer
        lastExpiredWindowSeq:
          minimum: -1
          description: The highest number expired, else -1
          type: integer
        agentCount:
          minimum: 0
          description: Agents associated with it
          type: integer
        problem:
          description: "stray_target: Some messages have a target that no reader matches. misspelt: It is silent, and its id is the name or another spelling of an active channel. unread: It has messages and no reader. silent: It has readers, and no message is known. expired: It has readers, and all of its messages are gone. unknown: The channel that the query names has neither messages nor readers"
          anyOf:
            - type: string
              enum:
                - stray_target
            - type: string
              enum:
                - misspelt
            - type: string
              enum:
                - unread
            - type: string
              enum:
                - silent
            - type: string
              enum:
                - expired
            - type: string
              enum:
                - unknown
        meant:
          description: "For misspelt and unknown: the ids of some channels that it could stand for"
          type: array
          items:
            type: string
        readers:
          description: "For misspelt: the first few"
          type: array
          items:
            additionalProperties: false
            type: object
            required:
              - agentId
              - tags
            properties:
              agentId:
                type: string
              tags:
                description: On this channel
                type: array
                items:
                  type: string
        strayTargets:
          description: The newest few. Only an admin gets them
          type: array
          items:
            additionalProperties: false
            type: object
            required:
              - target
              - count
              - windowSeq
              - nearReader
            properties:
              target:
                type: string
              count:
                minimum: 0
                description: Messages held that have it
                type: integer
              windowSeq:
                minimum: 1
                maximum: 9007199254740991
                description: The newest of them
                type: integer
              nearReader:
                description: A reader whose id or tag is nearly the target, and the target that would reach it
                anyOf:
                  - additionalProperties: false
                    type: object
                    required:
                      - agentId
                      - spelling
                    properties:
                      agentId:
                        type: string
                      spelling:
                        type: string
                  - type: "null"
    Inspection:
      additionalProperties: false
      title: Inspection
      type: object
      required:
        - epoch
        - currentWindowSeq
        - agentHasAssociation
        - turn
        - text
        - shown
        - omitted
        - messages
        - total
        - matches
        - filteredOut
        - sought
        - losses
        - channels
      properties:
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
        currentWindowSeq:
          minimum: 0
          description: The highest number given out on any channel
          type: integer
        agentHasAssociation:
          type: boolean
        turn:
          description: The past turn that the text and marks belong to; null in a preview
          anyOf:
            - $ref: "#/components/schemas/TurnSummary"
            - type: "null"
        text:
          type: string
        shown:
          minimum: 0
          description: Messages that the text shows or stands for
          type: integer
        omitted:
          minimum: 0
          description: New messages that did not fit
          type: integer
        messages:
          description: "The first of the matches: pins, then the newest"
          type: array
          items:
            $ref: "#/components/schemas/InspectedMessage"
        total:
          minimum: 0
          description: Messages on the agent's channels
          type: integer
        matches:
          minimum: 0
          description: Messages that pass search and onlyLeftOut
          type: integer
        filteredOut:
          minimum: 0
          description: Messages that pass search, but not onlyLeftOut
          type: integer
        sought:
          description: The number, if the search is one
          anyOf:
            - type: integer
            - type: "null"
        goneQuotes:
          description: "Present if the past turn quotes a match that is no longer held. For words: the quotes that have them"
          type: array
          items:
            type: string
        losses:
          description: Highest first; in a search for a number, those that reach it
          type: array
          items:
            $ref: "#/components/schemas/Loss"
        channels:
          description: For a reader, only those on which the agent sees a message
          type: array
          items:
            $ref: "#/components/schemas/InspectedChannel"
        admin:
          additionalProperties: false
          type: object
          required:
            - sessions
            - turns
            - problems
            - nearAgents
          properties:
            sessions:
              description: The agent's, most recently used first
              type: array
              items:
                type: string
            turns:
              description: Newest first; in a search for a number, those that showed it. Null if the history is off
              anyOf:
                - type: array
                  items:
                    $ref: "#/components/schemas/TurnSummary"
                - type: "null"
            problems:
              type: array
              items:
                $ref: "#/components/schemas/ChannelReport"
            nearAgents:
              description: "For an unassociated agent: similar ids that are associated"
              type: array
              items:
                type: string
    ProblemList:
      additionalProperties: false
      title: ProblemList
      type: object
      required:
        - channels
        - total
        - checked
      properties:
        channels:
          description: In the order of the problems above, then by id
          type: array
          items:
            $ref: "#/components/schemas/ChannelReport"
        total:
          minimum: 0
          description: How many have a problem, whatever the limit
          type: integer
        checked:
          minimum: 0
          description: How many were checked
          type: integer
    MessageOpening:
      additionalProperties: false
      title: MessageOpening
      description: A message with only the opening of a long content, which then ends in …
      type: object
      required:
        - windowSeq
        - channelId
        - channelName
        - messageType
        - senderId
        - correlationId
        - content
        - receivedAt
      properties:
        windowSeq:
          minimum: 1
          type: integer
        channelId:
          type: string
        channelName:
          anyOf:
            - type: string
            - type: "null"
        messageType:
          type: string
        senderId:
          type: string
        correlationId:
          anyOf:
            - type: string
            - type: "null"
        content:
          type: string
        receivedAt:
          format: date-time
          description: When the service stored it
          type: string
        messageId:
          type: string
        target:
          type: string
        topic:
          type: string
        actorType:
          type: string
        occurredAt:
          format: date-time
          description: When the sender says it happened
          type: string
        truncated:
          description: The content was cut at 64 KiB
          type: boolean
        pinnedUntil:
          format: date-time
          description: Present while the message is pinned. A rule has 9999-12-31T23:59:59.999Z
          type: string
        replaces:
          minimum: 1
          maximum: 9007199254740991
          description: The message that this one takes the place of
          type: integer
    TeamStatus:
      additionalProperties: false
      title: TeamStatus
      type: object
      required:
        - channelId
        - channelName
        - messageCount
        - capacity
        - lastActivity
        - lastEvictionWindowSeq
        - lastExpiredWindowSeq
        - agentCount
        - agentIds
        - unanswered
        - pins
        - newest
      properties:
        channelId:
          type: string
        channelName:
          description: The last name that a message gave
          anyOf:
            - type: string
            - type: "null"
        messageCount:
          minimum: 0
          description: Messages held
          type: integer
        capacity:
          minimum: 0
          description: The most that it can hold
          type: integer
        lastActivity:
          description: Null if no message is known
          anyOf:
            - format: date-time
              description: The newest receipt
              type: string
            - type: "null"
        lastEvictionWindowSeq:
          minimum: -1
          description: The highest number evicted, else -1
          type: integer
        lastExpiredWindowSeq:
          minimum: -1
          description: The highest number expired, else -1
          type: integer
        agentCount:
          minimum: 0
          description: Agents associated with it
          type: integer
        agentIds:
          description: The first few of its readers, the last active first
          type: array
          items:
            type: string
        unanswered:
          minimum: 0
          description: Requests that are not closed
          type: integer
        pins:
          minimum: 0
          description: Pinned messages
          type: integer
        newest:
          anyOf:
            - $ref: "#/components/schemas/MessageOpening"
            - type: "null"
    AgentStatus:
      additionalProperties: false
      title: AgentStatus
      type: object
      required:
        - agentId
        - lastActiveAt
        - channelCount
        - tags
      properties:
        agentId:
          type: string
        lastActiveAt:
          description: Null if none is known
          anyOf:
            - format: date-time
              description: Its last turn, to the minute
              type: string
            - type: "null"
        channelCount:
          minimum: 0
          description: Channels that it reads
          type: integer
        tags:
          description: "With channelId: its tags there. Otherwise empty"
          type: array
          items:
            type: string
    RequestStatus:
      additionalProperties: false
      title: RequestStatus
      type: object
      required:
        - message
        - state
        - seenBy
        - isForPerson
        - correlationId
        - replies
      properties:
        message:
          $ref: "#/components/schemas/MessageOpening"
        state:
          description: It is seen once a recipient has been shown it, and overdue after an hour without an answer
          anyOf:
            - type: string
              enum:
                - open
            - type: string
              enum:
                - seen
            - type: string
              enum:
                - overdue
            - type: string
              enum:
                - closed
        seenBy:
          description: The recipients whose confirmed turn has shown it
          type: array
          items:
            type: string
        isForPerson:
          description: Its target is a person who has written on the channel
          type: boolean
        correlationId:
          description: What a reply must carry
          type: string
        replies:
          description: What answers it or follows it up, oldest first
          type: array
          items:
            minimum: 1
            maximum: 9007199254740991
            description: A message
            type: integer
        closedBy:
          $ref: "#/components/schemas/MessageOpening"
    Status:
      additionalProperties: false
      title: Status
      type: object
      required:
        - epoch
        - teams
        - agents
        - senders
        - requests
        - pins
        - totals
      properties:
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
        teams:
          description: Channels that have readers, the last active first; or the one that was named
          type: array
          items:
            $ref: "#/components/schemas/TeamStatus"
        agents:
          description: The last active first
          type: array
          items:
            $ref: "#/components/schemas/AgentStatus"
        senders:
          description: "With channelId: who has written there, the last first. Otherwise empty"
          type: array
          items:
            additionalProperties: false
            type: object
            required:
              - senderId
              - isPerson
              - lastPostAt
            properties:
              senderId:
                type: string
              isPerson:
                type: boolean
              lastPostAt:
                format: date-time
                description: Of its last message
                type: string
        requests:
          description: The unanswered, oldest first. Those for a person lead, and those over a week old come last
          type: array
          items:
            $ref: "#/components/schemas/RequestStatus"
        pins:
          description: Newest first
          type: array
          items:
            $ref: "#/components/schemas/MessageOpening"
        totals:
          additionalProperties: false
          description: How many there are, whatever the limit
          type: object
          required:
            - teams
            - agents
            - requests
            - pins
          properties:
            teams:
              minimum: 0
              description: Teams
              type: integer
            agents:
              minimum: 0
              description: Agents
              type: integer
            requests:
              minimum: 0
              description: Requests
              type: integer
            pins:
              minimum: 0
              description: Pins
              type: integer
    ChannelMessages:
      additionalProperties: false
      title: ChannelMessages
      type: object
      required:
        - messages
        - requests
        - previous
        - next
        - epoch
      properties:
        messages:
          description: Oldest first, targeted ones too
          type: array
          items:
            $ref: "#/components/schemas/WindowMessage"
        requests:
          description: Those that are on the page, or have a reply on it
          type: array
          items:
            $ref: "#/components/schemas/RequestStatus"
        previous:
          description: Pass as `before` for the page before; null on the first
          anyOf:
            - type: integer
            - type: "null"
        next:
          description: Pass as `after` for the next page; null on the last
          anyOf:
            - type: integer
            - type: "null"
        epoch:
          description: Names one history of the counter; changes when numbers could be reused
          type: string
    Health:
      additionalProperties: false
      title: Health
      examples:
        - status: ok
      type: object
      required:
        - status
      properties:
        status:
          type: string
          enum:
            - ok
    ModelState:
      additionalProperties: false
      title: ModelState
      type: object
      required:
        - state
      properties:
        state:
          anyOf:
            - type: string
              enum:
                - off
            - type: string
              enum:
                - loading
            - type: string
              enum:
                - ready
            - type: string
              enum:
                - missing
        name:
          description: On Hugging Face, or the last part of its folder's path
          type: string
        cause:
          description: Why it is missing. It is tried again
          type: string
    Diagnostics:
      additionalProperties: false
      title: Diagnostics
      examples:
        - model:
            state: off
          unembedded: 0
      type: object
      required:
        - model
        - unembedded
      properties:
        model:
          $ref: "#/components/schemas/ModelState"
        unembedded:
          minimum: 0
          description: Messages that still wait for the model
          type: integer
        storeFault:
          description: Why the store takes no writes
          type: string
paths:
  /messages:
    post:
      operationId: send
      summary: Post one Qhorus event, or a batch
      tags:
        - ingest
      description: A batch is stored whole and in order, or not at all. The reply comes once it is readable.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: One event, an array of events, or JSON Lines
              anyOf:
                - $ref: "#/components/schemas/QhorusEvent"
                - maxItems: 1000
                  type: array
                  items:
                    $ref: "#/components/schemas/QhorusEvent"
        description: One event, an array of events, or JSON Lines
      security:
        - token:
            - ingest
        - signature: []
      responses:
        "200":
          description: Stored
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IngestResult"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}:
    get:
      operationId: getContext
      summary: Read an agent's window
      tags:
        - reader
      description: An unknown agent gets an empty 200. Reading consumes nothing.
      parameters:
        - schema:
            minimum: 0
            maximum: 9007199254740991
            default: 0
            type: integer
          in: query
          name: since
          required: false
          description: "The cursor: the last windowSeq already seen"
        - schema:
            type: string
          in: query
          name: epoch
          required: false
          description: The epoch that the cursor belongs to
        - schema:
            minimum: 1
            maximum: 10000
            default: 1000
            type: integer
          in: query
          name: limit
          required: false
          description: Keep the newest this many; what is cut raises lastEvictionWindowSeq
        - schema:
            minimum: 0
            maximum: 60000
            default: 0
            type: integer
          in: query
          name: waitMs
          required: false
          description: Hold an empty reply this long
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: The window
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ContextWindow"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/briefing:
    post:
      operationId: briefing
      summary: Get the text for an agent's prompt
      tags:
        - reader
      description: "Send the reply's since and epoch with the next request. Accept: text/plain gives the text alone."
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BriefingRequest"
            example:
              since: 6
              epoch: 9f3c1a7e5b2d4c60
              prompt: Order the groceries
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: The briefing
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Briefing"
            text/plain:
              schema:
                type: string
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/wake:
    post:
      operationId: wake
      summary: Wait for a reason to run the agent
      tags:
        - reader
      description: One caller gets each reason. It is given again if no confirmed turn shows its message.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WakeRequest"
            example:
              session: main
              waitMs: 25000
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: Run the agent on this text
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Wake"
        "204":
          description: No reason came
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/turns:
    post:
      operationId: turn
      summary: Get the text for one turn of a session
      tags:
        - reader
      description: The session moves on only when the turn is confirmed.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TurnRequest"
            example:
              session: main
              prompt: Order the groceries
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: The turn
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Turn"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: history
      summary: List what an agent was told
      tags:
        - admin
      description: Empty while CCW_HISTORY is off.
      parameters:
        - schema:
            type: string
          in: query
          name: session
          required: false
          description: Keep only this session's turns. 1 to 256 characters, trimmed and NFC-normalised
        - schema:
            type: string
          in: query
          name: before
          required: false
          description: An RFC 3339 time, or the previous page's `next`
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - admin
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/HistoryPage"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/turns/{turnId}/confirm:
    post:
      operationId: confirm
      summary: Say that the model got a turn's text
      tags:
        - reader
      description: Safe to repeat.
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
        - schema:
            type: string
          in: path
          name: turnId
          required: true
          description: From the reply that gave the turn
      security:
        - token:
            - reader
      responses:
        "204":
          description: Confirmed
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: The agent has no such turn
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/search:
    post:
      operationId: search
      summary: Find messages that an agent may see
      tags:
        - reader
      description: A hidden message is answered as one that does not exist. Searching moves no session.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SearchRequest"
            example:
              query: grocery budget
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: What was found
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchResult"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/messages:
    post:
      operationId: post
      summary: Post as an agent
      tags:
        - agent
      description: The agent needs the tag can:post on the channel. The post never reaches Qhorus.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PostRequest"
            example:
              content: The budget is spent. No orders until January.
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - agent
      responses:
        "200":
          description: Stored
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PostResult"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/mcp:
    post:
      operationId: mcp
      summary: Use channel_read and channel_post over MCP
      tags:
        - reader
      description: Streamable HTTP without sessions, so GET and DELETE get 405. Posting needs the role agent.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: true
              description: One JSON-RPC message
              type: object
              properties: {}
        description: One JSON-RPC message
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: The answer
          content:
            application/json:
              schema:
                additionalProperties: true
                description: One JSON-RPC message
                type: object
                properties: {}
            text/event-stream:
              schema:
                type: string
        "202":
          description: A notification was taken
        "400":
          description: Not JSON-RPC, or a bad id in the path
          content:
            application/json:
              schema:
                additionalProperties: true
                description: One JSON-RPC message
                type: object
                properties: {}
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "406":
          description: Accept must list application/json and text/event-stream
          content:
            application/json:
              schema:
                additionalProperties: true
                description: One JSON-RPC message
                type: object
                properties: {}
        "415":
          description: The body must be application/json
          content:
            application/json:
              schema:
                additionalProperties: true
                description: One JSON-RPC message
                type: object
                properties: {}
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /associations:
    post:
      operationId: associate
      summary: Let an agent read channels
      tags:
        - provisioner
      description: Additive and idempotent. When the epoch in the reply changes, replay all associations and removals.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AssociateRequest"
            example:
              agentId: grocery-agent
              channelIds:
                - 6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10
              tags:
                - role:buyer
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: Everything that the agent may now read
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Association"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listAssociations
      summary: List agents and what they may read
      tags:
        - provisioner
      parameters:
        - schema:
            type: string
          in: query
          name: search
          required: false
          description: Keep ids or channel names that contain this, in any case
        - schema:
            type: string
          in: query
          name: after
          required: false
          description: The previous page's `next`
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AssociationPage"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /associations/{agentId}:
    get:
      operationId: getAssociation
      summary: Show what an agent may read
      tags:
        - provisioner
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: The agent's grants
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Association"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: It has no channels
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: dissociate
      summary: Take channels, and their tags, from an agent
      tags:
        - provisioner
      parameters:
        - schema:
            type: array
            items:
              description: A channel to remove. 1 to 256 characters, trimmed and NFC-normalised
              type: string
          in: query
          name: channelId
          required: false
          description: Leave out to remove all
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - provisioner
      responses:
        "204":
          description: Removed, or there was nothing to remove
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channels:
    get:
      operationId: listChannels
      summary: List the channels that have messages or agents
      tags:
        - provisioner
      parameters:
        - schema:
            type: string
          in: query
          name: search
          required: false
          description: Keep ids or channel names that contain this, in any case
        - schema:
            type: string
          in: query
          name: after
          required: false
          description: The previous page's `next`
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChannelPage"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channels/{channelId}:
    delete:
      operationId: deleteChannel
      summary: Erase a channel's messages and take it from every agent
      tags:
        - provisioner
      description: For a closed case. To end one worker's access, remove its association.
      parameters:
        - schema:
            type: string
          in: path
          name: channelId
          required: true
          description: The channel, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - provisioner
      responses:
        "204":
          description: Erased, or there was nothing to erase
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-context/{agentId}/inspection:
    post:
      operationId: inspect
      summary: Explain a past or previewed text, message by message
      tags:
        - reader
      description: It moves no session. Only an admin learns of turns, tags, and messages that the agent may not see.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/InspectionRequest"
            example:
              session: main
              prompt: Order the groceries
      parameters:
        - schema:
            type: string
          in: path
          name: agentId
          required: true
          description: The agent, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - reader
      responses:
        "200":
          description: The text, and what became of each message
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Inspection"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channel-problems:
    get:
      operationId: listProblems
      summary: List the channels whose messages reach nobody, or on which nothing arrives
      tags:
        - provisioner
      parameters:
        - schema:
            type: string
          in: query
          name: agentId
          required: false
          description: Check only this agent's channels. 1 to 256 characters, trimmed and NFC-normalised
        - schema:
            type: string
          in: query
          name: channelId
          required: false
          description: "In place of agentId: check only this channel. 1 to 256 characters, trimmed and NFC-normalised"
        - schema:
            minimum: 0
            type: integer
          in: query
          name: offset
          required: false
          description: Skip this many reports
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: The worst first
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProblemList"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channels/{channelId}/readers:
    get:
      operationId: listReaders
      summary: List the agents that read a channel
      tags:
        - provisioner
      parameters:
        - schema:
            type: string
          in: query
          name: search
          required: false
          description: Keep ids or channel names that contain this, in any case
        - schema:
            type: string
          in: query
          name: after
          required: false
          description: The previous page's `next`
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
        - schema:
            type: string
          in: path
          name: channelId
          required: true
          description: The channel, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - provisioner
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AssociationPage"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /status:
    get:
      operationId: status
      summary: List the teams, the agents, the unanswered requests and the pins
      tags:
        - admin
      parameters:
        - schema:
            type: string
          in: query
          name: channelId
          required: false
          description: Report on this channel alone. 1 to 256 characters, trimmed and NFC-normalised
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
      security:
        - token:
            - admin
      responses:
        "200":
          description: The status
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Status"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /channels/{channelId}/messages:
    get:
      operationId: channelMessages
      summary: Read all of a channel, targeted messages too
      tags:
        - admin
      description: To follow it, pass the last number that you have as `after`, with `waitMs`.
      parameters:
        - schema:
            minimum: 0
            type: integer
          in: query
          name: after
          required: false
          description: Start after this number, such as the previous page's `next`
        - schema:
            minimum: 1
            maximum: 9007199254740991
            type: integer
          in: query
          name: before
          required: false
          description: "In place of `after`: end before this number, such as a page's `previous`"
        - schema:
            default: false
            type: boolean
          in: query
          name: newest
          required: false
          description: "In place of `after`: end with the channel's newest message"
        - schema:
            minimum: 1
            maximum: 1000
            default: 100
            type: integer
          in: query
          name: limit
          required: false
        - schema:
            minimum: 0
            maximum: 60000
            default: 0
            type: integer
          in: query
          name: waitMs
          required: false
          description: Wait this long for a message
        - schema:
            type: string
          in: path
          name: channelId
          required: true
          description: The channel, percent-encoded. 1 to 256 characters, trimmed and NFC-normalised
      security:
        - token:
            - admin
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChannelMessages"
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /messages/{windowSeq}/pin:
    delete:
      operationId: unpin
      summary: Lift anyone's pin
      tags:
        - admin
      description: The message stays for as long as an unpinned one would. A message without a pin is left as it is.
      parameters:
        - schema:
            minimum: 1
            maximum: 9007199254740991
            type: integer
          in: path
          name: windowSeq
          required: true
          description: The message's number
      security:
        - token:
            - admin
      responses:
        "204":
          description: Done
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /messages/{windowSeq}:
    delete:
      operationId: erase
      summary: Erase one message
      tags:
        - admin
      description: The past turns that quote it go too. That is no loss, and agents get no notice of one.
      parameters:
        - schema:
            minimum: 1
            maximum: 9007199254740991
            type: integer
          in: path
          name: windowSeq
          required: true
          description: The message's number
      security:
        - token:
            - admin
      responses:
        "204":
          description: Done
        "401":
          description: The token or signature is missing or wrong
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: The token or the agent may not do this; or the service has no tokens, and the request's Origin or Host is foreign
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable; a write may have been applied
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        4XX:
          description: Refused; nothing changed
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /healthz:
    get:
      operationId: health
      summary: Is the process alive?
      tags:
        - public
      security: []
      responses:
        "200":
          description: Alive
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /readyz:
    get:
      operationId: ready
      summary: Can the store be used?
      tags:
        - public
      security: []
      responses:
        "200":
          description: Ready
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /diagnostics:
    get:
      operationId: diagnostics
      summary: How are the model and the store?
      tags:
        - public
      security: []
      responses:
        "200":
          description: Their state
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Diagnostics"
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: The store is unavailable
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      tags:
        - public
      security: []
      responses:
        "200":
          description: The text format
          content:
            text/plain:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /openapi.yaml:
    get:
      operationId: openapi
      summary: This description
      tags:
        - public
      security: []
      responses:
        "200":
          description: OpenAPI 3.1
          content:
            application/yaml:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /:
    get:
      operationId: inspector
      summary: The inspector
      tags:
        - public
      security: []
      responses:
        "200":
          description: A static file
          content:
            text/html:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /inspector.js:
    get:
      operationId: inspectorScript
      summary: Its script
      tags:
        - public
      security: []
      responses:
        "200":
          description: A static file
          content:
            text/javascript:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /inspector.css:
    get:
      operationId: inspectorStyles
      summary: Its styles
      tags:
        - public
      security: []
      responses:
        "200":
          description: A static file
          content:
            text/css:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /icon.svg:
    get:
      operationId: inspectorIcon
      summary: Its icon
      tags:
        - public
      security: []
      responses:
        "200":
          description: A static file
          content:
            image/svg+xml:
              schema:
                type: string
        "403":
          description: "Refused: the service has no tokens, and the request's Origin or Host is foreign"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: The service failed; its log has the cause
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
servers:
  - url: http://127.0.0.1:8080
