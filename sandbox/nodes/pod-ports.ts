import getPort from 'get-port';
import { freePort, loopback } from '../ports.ts';

const PORT_VARIABLES = ['OCG_DELIVERY_PORT', 'OCG_DISPATCHER_PORT'];

/**
 * Stands in for the network of its own that a pod with a dispatcher needs. The first pod to ask for a port gets that
 * port if it is free. Each other pod gets another, in the variables that name the port.
 */
export class PodPorts {
  readonly #byPodAndPort = new Map<string, Promise<number>>();
  readonly #asked = new Set<number>();

  hostPort(uid: string, port: number): Promise<number> {
    const key = `${uid} ${port}`;
    const chosen = this.#byPodAndPort.get(key) ?? this.#choose(port);
    this.#byPodAndPort.set(key, chosen);
    return chosen;
  }

  async assign(uid: string, variables: Map<string, string>): Promise<Map<string, string>> {
    for (const name of PORT_VARIABLES.filter((it) => variables.has(it))) {
      variables.set(name, String(await this.hostPort(uid, Number(variables.get(name)))));
    }
    return variables;
  }

  async #choose(port: number): Promise<number> {
    const isFirst = !this.#asked.has(port);
    this.#asked.add(port);
    return isFirst && (await getPort({ host: loopback, port })) === port ? port : freePort();
  }
}
