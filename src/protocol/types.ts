import type { Static } from "@sinclair/typebox";
import type * as schemas from "./schemas.ts";

export type AgentGrants = Static<typeof schemas.AgentGrants>;
export type AgentStatus = Static<typeof schemas.AgentStatus>;
export type AssociateRequest = Static<typeof schemas.AssociateRequest>;
export type Association = Static<typeof schemas.Association>;
export type AssociationPage = Static<typeof schemas.AssociationPage>;
export type Briefing = Static<typeof schemas.Briefing>;
export type BriefingRequest = Static<typeof schemas.BriefingRequest>;
export type ChannelMessages = Static<typeof schemas.ChannelMessages>;
export type ChannelMessagesQuery = Static<typeof schemas.ChannelMessagesQuery>;
export type ChannelPage = Static<typeof schemas.ChannelPage>;
export type ChannelReport = Static<typeof schemas.ChannelReport>;
export type ChannelSummary = Static<typeof schemas.ChannelSummary>;
export type Diagnostics = Static<typeof schemas.Diagnostics>;
export type HistoryPage = Static<typeof schemas.HistoryPage>;
export type HistoryQuery = Static<typeof schemas.HistoryQuery>;
export type IngestResult = Static<typeof schemas.IngestResult>;
export type InspectedChannel = Static<typeof schemas.InspectedChannel>;
export type InspectedMessage = Static<typeof schemas.InspectedMessage>;
export type Inspection = Static<typeof schemas.Inspection>;
export type InspectionRequest = Static<typeof schemas.InspectionRequest>;
export type Loss = Static<typeof schemas.Loss>;
export type ModelState = Static<typeof schemas.ModelState>;
export type PageQuery = Static<typeof schemas.PageQuery>;
export type PastTurn = Static<typeof schemas.PastTurn>;
export type PostRequest = Static<typeof schemas.PostRequest>;
export type PostResult = Static<typeof schemas.PostResult>;
export type Problem = Static<typeof schemas.Problem>;
export type ProblemList = Static<typeof schemas.ProblemList>;
export type ProblemQuery = Static<typeof schemas.ProblemQuery>;
export type QhorusEvent = Static<typeof schemas.QhorusEvent>;
export type RequestStatus = Static<typeof schemas.RequestStatus>;
export type SearchRequest = Static<typeof schemas.SearchRequest>;
export type SearchResult = Static<typeof schemas.SearchResult>;
export type Status = Static<typeof schemas.Status>;
export type StatusQuery = Static<typeof schemas.StatusQuery>;
export type TeamStatus = Static<typeof schemas.TeamStatus>;
export type Turn = Static<typeof schemas.Turn>;
export type TurnRequest = Static<typeof schemas.TurnRequest>;
export type TurnSummary = Static<typeof schemas.TurnSummary>;
export type Wake = Static<typeof schemas.Wake>;
export type WakeRequest = Static<typeof schemas.WakeRequest>;
export type WindowMessage = Static<typeof schemas.WindowMessage>;
export type WindowQuery = Static<typeof schemas.WindowQuery>;

/** `epoch` is null only where the server is the Java original, which has none. */
export type ContextWindow = Omit<Static<typeof schemas.ContextWindow>, "epoch"> & { epoch: string | null };

/** A reader's place in the window. */
export interface Cursor {
  since: number;
  epoch: string | null;
}
