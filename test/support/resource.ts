import { withDefaults } from '../../src/api/resource.ts';
import { manifestOf } from './manifests.ts';

/** A resource as the API server would store it. */
export const resourceOf = (spec = {}, metadata = {}) =>
  withDefaults(
    manifestOf(
      {
        namespace: 'shop',
        name: 'app',
        uid: 'uid-1',
        generation: 1,
        creationTimestamp: '2026-01-01T00:00:00Z',
        ...metadata,
      },
      spec,
    ),
  );
