import { ChannelClientError, ConnectionError, HttpError, isTransient } from "../client/errors.ts";
import { SettingError } from "../config/values.ts";
import { Refusal } from "../protocol/problem.ts";
import { say } from "./output.ts";

export const EXIT = { fault: 1, usage: 2, unavailable: 3, denied: 4 } as const;

export const EXIT_HELP = `Exit codes:
  0    done
  ${EXIT.fault}    the input was refused, or doctor found a fault
  ${EXIT.usage}    the command line or a setting is wrong
  ${EXIT.unavailable}    the service is unreachable, slow or busy, or its reply is unreadable
  ${EXIT.denied}    the token is missing, refused, or not allowed to do this
  130  interrupted`;

export const HOW_TO_REACH = 'run "ccw start" or "ccw serve", or set --url or CCW_URL';

/** An expected way for a command to fail. Its message is one line. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly exitCode: number;

  constructor(message: string, exitCode: number = EXIT.fault) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Rethrows anything else, because a bug deserves its stack trace. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof SettingError) return new Failure(error.message, EXIT.usage);
  if (error instanceof Refusal || isSystemError(error)) return new Failure(error.message);
  if (error instanceof HttpError) return refusedByService(error);
  if (error instanceof ConnectionError) {
    return new Failure(`${error.message}; ${HOW_TO_REACH}`, EXIT.unavailable);
  }
  if (error instanceof ChannelClientError) return new Failure(error.message, EXIT.unavailable);
  throw error;
}

function refusedByService(error: HttpError): Failure {
  const { status, message, problem } = error;
  if (status === 401) return new Failure(`${message}; set CCW_TOKEN to one of the service's tokens`, EXIT.denied);
  if (status === 403) return new Failure(message, EXIT.denied);
  if (isTransient(error)) return new Failure(message, EXIT.unavailable);
  return problem ? new Failure(message) : new Failure(`${message}; is that the service's address?`, EXIT.unavailable);
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

export function exitOnClosedOutput(): void {
  process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => {
    // A reader such as `head` that has seen enough is no fault.
    if (code !== "EPIPE") {
      say(`cannot write to standard output (${code})`);
      process.exitCode = EXIT.fault;
    }
    process.exit();
  });
  // With nowhere to report, the work itself can still finish.
  process.stderr.on("error", () => {});
}
