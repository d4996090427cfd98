import { createCA, createCert } from 'mkcert';

export const authority = (organization) =>
  createCA({ organization, countryCode: 'XX', state: '-', locality: '-', validity: 2 });

/** Its key is PKCS#1, as cert-manager's are by default. */
export const certificate = (ca, name) => createCert({ ca, domains: [name], validity: 1 });
