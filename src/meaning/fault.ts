/** Why the model is missing. Anyone may be shown the message, so it names no path or host; `cause` is for the log. */
export class ModelFault extends Error {
  override readonly name = "ModelFault";
}
