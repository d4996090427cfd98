/** The error for a request that the Kubernetes API server answered with a failure status. */
import type { V1Status } from '@kubernetes/client-node';
import type { Json } from '../api/json.ts';

/** The `Status` object that the API server sends as the body of an error response. */
export type KubeStatus = Json<V1Status>;

/** A body that is not a Status may be a whole HTML page, so a message quotes only its start. */
const MAX_QUOTED_LENGTH = 200;

/** A request that got no response at all fails with a plain Error instead. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  /** The HTTP status, such as 409. */
  readonly status: number;
  /** The reason in the Status, such as `Conflict` or `AlreadyExists`. */
  readonly reason: string;
  /** How long the server asked us to wait before a retry, if it did. */
  readonly retryAfterMs: number | undefined;

  constructor(status: number, reason: string, message: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }

  static fromStatus({ code = 500, reason = 'Unknown', message = reason, details }: KubeStatus): KubeError {
    return new KubeError(code, reason, message, toMs(details?.retryAfterSeconds));
  }

  /** The body is usually a Status, but a load balancer or an unknown path answers in plain text. */
  static fromResponse(status: number, body: string, retryAfter: string | undefined): KubeError {
    const parsed = parseStatus(body);
    const {
      reason = 'Unknown',
      message = `HTTP ${status}: ${body.trim().slice(0, MAX_QUOTED_LENGTH)}`,
      details,
    } = parsed;
    return new KubeError(status, reason, message, toMs(Number(retryAfter)) ?? toMs(details?.retryAfterSeconds));
  }
}

function parseStatus(body: string): KubeStatus {
  try {
    const parsed = JSON.parse(body) as KubeStatus | null;
    return parsed?.kind === 'Status' ? parsed : {};
  } catch {
    return {};
  }
}

function toMs(seconds: number | undefined): number | undefined {
  return seconds !== undefined && seconds > 0 ? seconds * 1000 : undefined;
}
