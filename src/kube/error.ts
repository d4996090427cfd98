import type { V1Status } from '@kubernetes/client-node';
import type { Json } from '../api/json.ts';

export type Status = Json<V1Status>;

/** The API server answered, and refused. A request that got no answer fails with a plain Error. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  /** The HTTP status, such as 409. */
  readonly status: number;
  /** Kubernetes' word for it, such as `Conflict` or `AlreadyExists`. */
  readonly reason: string;
  /** How long the server asked us to stay away, if it did. */
  readonly retryAfterMs: number | undefined;

  constructor(status: number, reason: string, message: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }

  static fromStatus({ code = 500, reason = 'Unknown', message = reason, details }: Status): KubeError {
    return new KubeError(code, reason, message, toMs(details?.retryAfterSeconds));
  }

  /** The body is usually a Status, but a load balancer or an unknown path answers in plain text. */
  static fromResponse(status: number, body: string, retryAfter: string | undefined): KubeError {
    const { reason = 'Unknown', message = `HTTP ${status}: ${body.trim().slice(0, 200)}`, details } = asStatus(body);
    return new KubeError(status, reason, message, toMs(Number(retryAfter)) ?? toMs(details?.retryAfterSeconds));
  }
}

function asStatus(body: string): Status {
  try {
    const parsed = JSON.parse(body) as Status | null;
    return parsed?.kind === 'Status' ? parsed : {};
  } catch {
    return {};
  }
}

function toMs(seconds: number | undefined): number | undefined {
  return seconds !== undefined && seconds > 0 ? seconds * 1000 : undefined;
}
